"""The public Timed Up and Go clip, its phases as labelled from the frames, and altered copies of it."""

from pathlib import Path

import av

from gaitplug.system.files import staged

CLIP = "video/tug_side.mp4"
# Model-labelled from every third frame before any tuning: the trunk leaves the backrest; upright; the trunk
# starts to turn; facing the chair; the trunk starts to turn; the hips start down; they touch the seat.
BOUNDARIES_S = (2.30, 4.30, 7.25, 9.40, 11.65, 13.10, 13.90)
# FFmpeg filters. The chair is on the right of a 1280 x 720 frame, and the turn at its left edge.
VARIANTS = {
    "mirrored": [("hflip", "")],
    "half size": [("scale", "640:360")],
    "half frame rate": [("framestep", "2")],
    "turn partly out of frame": [("crop", "1140:720:140:0")],
    "turn wholly out of frame": [("crop", "900:720:380:0")],
    "head cut off": [("crop", "1280:600:0:120")],
    "hand-held": [("pad", "1440:840:80:60:white"), ("crop", "1360:780:40+35*sin(1.3*t):30+25*sin(2.1*t)")],
}


def altered(clip: Path, variant: str, folder: Path) -> Path:
    """A copy in this folder, which is made once."""
    path = folder / variant.replace(" ", "_") / clip.name
    if path.exists():
        return path
    with staged(path.parent) as scratch, av.open(clip) as source, av.open(scratch / clip.name, "w") as copy:
        graph = av.filter.Graph()
        filters = [graph.add(*step) for step in VARIANTS[variant]]
        graph.link_nodes(
            graph.add_buffer(source.streams.video[0]), *filters, graph.add("buffersink")
        ).configure()
        stream = copy.add_stream("libx264", 25, {"preset": "ultrafast", "crf": "20"})
        for frame in source.decode(video=0):
            graph.vpush(frame)
            try:
                frame = graph.vpull()
            except av.BlockingIOError:  # a dropped frame
                continue
            if not stream.codec_context.is_open:
                stream.codec_context.width, stream.codec_context.height = frame.width, frame.height
            copy.mux(stream.encode(frame))
        copy.mux(stream.encode())
    return path
