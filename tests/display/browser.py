"""Headless Chromium, for the tests that need to see a page as it is laid out."""

import shutil
from contextlib import contextmanager

import pytest

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def offline_page():
    program = shutil.which("chromium")
    if program is None:
        pytest.skip("there is no chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        yield browser.new_page(offline=True, viewport={"width": 1300, "height": 800}, reduced_motion="reduce")
        browser.close()
