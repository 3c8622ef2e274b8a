import threading

import av
import numpy as np
import pytest

from gaitplug import InputError
from gaitplug.video import container
from gaitplug.video.decoding import Video

CONTAINERS = {
    "mp4": {"name": "a.MP4", "format": "mp4", "container_options": {"movflags": "faststart"}},
    "avi with reordered frames": {"name": "a.avi"},
    "webm named mp4": {"name": "a.mp4", "format": "webm", "codec": "libvpx"},
    "camcorder": {"name": "a.MTS", "format": "mpegts"},
}


def number(picture):
    return round((picture.mean() + 1) / 5)


def times_s(video, **options):
    return np.array([frame.time_s for frame in video.frames(**options)])


def noise(count=48):
    return list(np.random.default_rng(0).integers(0, 255, (count, 64, 96, 3), np.uint8))


@pytest.mark.parametrize("kind", CONTAINERS)
def test_every_frame_comes_in_order_and_can_be_found_again(clip, kind):
    video = Video(clip(**CONTAINERS[kind], options={"crf": "5", "g": "12"}))
    frames = list(video.frames())
    assert len(frames) == 48
    assert np.diff([frame.time_s for frame in frames]) == pytest.approx(1 / 30, abs=1e-3)
    assert video.notes() == []
    wanted = [40, 0, 13, 47, 24]
    stills = video.stills([frames[i].time_s + 0.01 for i in wanted])
    video.at([frames[i].time_s for i in wanted], (looked_at := []).append)
    assert len(looked_at) == len(set(wanted))
    assert [number(still) for still in stills] == [number(frames[i].rgb()) for i in wanted]


def test_gaps_and_variable_rates_keep_their_times(clip):
    times_ms = [0, 33, 67, 100, 300, 320, 340, 390, 423]
    assert times_s(Video(clip(times_ms=times_ms))) * 1000 == pytest.approx(times_ms)


def test_repeated_times_are_left_out(clip, tmp_path):
    with av.open(clip("a.mkv", codec="ffv1")) as source, av.open(tmp_path / "b.mkv", "w") as copy:
        stream = copy.add_stream_from_template(source.streams.video[0])
        for i, packet in enumerate(p for p in source.demux() if p.size):
            packet.pts = packet.dts = 40 * (i - (i == 9))
            packet.stream = stream
            copy.mux(packet)
    video = Video(tmp_path / "b.mkv")
    assert len(times_s(video)) == 47
    assert "1 of the video's frames repeated" in video.notes()[0].text


def test_an_edit_list_hides_its_frames(data):
    video = Video(data / "video" / "edit_list_one_stride.mp4")
    assert times_s(video) == pytest.approx(np.arange(75) / 60)
    assert video.notes() == []


def test_slow_motion_is_rescaled_and_thinned(clip):
    video = Video(clip(), fps=240)
    assert times_s(video, thinned=True) == pytest.approx(np.arange(12) / 60)
    assert [note.kind for note in video.notes()] == ["inferred", "left_out"]
    assert number(video.stills([0.1])[0]) == 24


@pytest.mark.parametrize(("rate", "scale"), [(30, 0.25), (120, 1)])
def test_android_says_how_fast_it_filmed(clip, rate, scale):
    def tag(stream):
        stream.container.metadata["com.android.capture.fps"] = "120.000000"

    path = clip(rate=rate, setup=tag, container_options={"movflags": "use_metadata_tags"})
    assert Video(path).clock_scale == pytest.approx(scale)


@pytest.mark.parametrize("kind", ["mp4", "avi with reordered frames", "webm named mp4"])
def test_a_file_cut_short_says_so(clip, kind):
    path = clip(pictures=noise(), **CONTAINERS[kind])
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    video = Video(path)
    assert 2 < len(times_s(video)) < 40
    assert any(note.kind == "warning" and "cut short" in note.text for note in video.notes())


@pytest.mark.parametrize("seed", range(12))
def test_damage_ends_in_frames_or_a_refusal(clip, seed):
    rng = np.random.default_rng(seed)
    path = clip(pictures=noise(8), **list(CONTAINERS.values())[seed % 4])
    content = np.frombuffer(path.read_bytes(), np.uint8).copy()
    content[rng.integers(0, len(content) // (1 + seed), 20)] = rng.integers(0, 256, 20)
    path.write_bytes(content.tobytes())
    try:
        found = times_s(Video(path))
    except InputError as error:
        assert error.file == str(path)
    else:
        assert len(found) and (np.diff(found) > 0).all()


def test_what_is_no_video_is_refused(clip):
    path = clip(pictures=noise())
    for content in (b"not a video" * 99, path.read_bytes()[:9000]):
        path.write_bytes(content)
        with pytest.raises(InputError, match="not a video, or was cut short"):
            Video(path)


def test_tags_need_not_be_utf8(clip):
    def tag(stream):
        stream.container.metadata["title"] = stream.metadata["handler_name"] = "Mueller"

    path = clip(setup=tag)
    assert path.read_bytes().count(b"Mueller") == 2
    path.write_bytes(path.read_bytes().replace(b"Mueller", "Müller ".encode("cp1252")))
    assert len(times_s(Video(path))) == 48


def test_a_wrong_call_of_ours_is_not_blamed_on_the_file(clip, monkeypatch):
    path = clip()
    monkeypatch.setattr(av, "open", lambda file: None)
    with pytest.raises(TypeError):
        Video(path)


def test_a_playlist_is_not_followed(clip, tmp_path):
    clip("real.mp4")
    playlist = tmp_path / "list.mp4"
    playlist.write_text("ffconcat version 1.0\nfile real.mp4\n")
    with av.open(playlist) as unguarded:
        assert next(unguarded.decode(video=0))
    with pytest.raises(InputError, match="not a video"):
        Video(playlist)


@pytest.mark.parametrize("limit", ["MAX_FRAMES", "MAX_DURATION_S", "MAX_PIXELS"])
def test_limits(clip, monkeypatch, limit):
    monkeypatch.setattr(container, limit, 1)
    with pytest.raises(InputError, match=r"longer than|larger than"):
        Video(clip())


def test_stopping_early_ends_the_thread(clip):
    frames = Video(clip()).frames()
    next(frames)
    assert any(thread.name.startswith("decoder") for thread in threading.enumerate())
    frames.close()
    assert not any(thread.name.startswith("decoder") for thread in threading.enumerate())
