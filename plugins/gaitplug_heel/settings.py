"""The training settings. The defaults are the paper's."""

from dataclasses import dataclass

IMAGENET = {
    "mobilenetv2": "timm/mobilenetv2_100.ra_in1k",
    "resnext50": "timm/resnext50_32x4d.a1h_in1k",
    "vgg19": "timm/vgg19.tv_in1k",
}
BACKBONES = (*IMAGENET, "unet")
HEADS = ("heatmap", "regression")
RECIPES = ("paper", "scratch")
SPOT_SD_PX = 2.5  # of the heat map that a label becomes


@dataclass(frozen=True)
class Settings:
    backbone: str = "mobilenetv2"
    head: str = "heatmap"
    recipe: str = "paper"
    epochs: int = 20
    translations: int = 20  # of each image in an epoch; each is also flipped
    batch_size: int = 10
    learning_rate: float = 0.003
    seed: int = 0
