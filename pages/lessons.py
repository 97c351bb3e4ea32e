"""The page /lessons."""

from ui.shell import page, stage
from ui.topics import catalogue

with page.page(catalogue.LESSONS):
    stage.mount("stage_lessons", kind="lessons")
