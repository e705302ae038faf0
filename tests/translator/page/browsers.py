"""Chromium and Firefox behind the few actions that both can be asked for."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright


class Chromium:
    def __init__(self, page):
        self._page = page

    def open(self, file):
        self._page.goto(file.as_uri())

    def resize(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})

    def evaluate(self, expression):
        return self._page.evaluate(expression)

    def click(self, selector):
        self._page.locator(selector).first.click()


class Firefox:
    """By Marionette, its own protocol: Playwright drives only a patched Firefox."""

    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self._ask("NewSession")

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def _ask(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters])
        self._stream.write(f"{len(message)}:{message}".encode())
        self._stream.flush()
        *_, error, answer = self._receive()
        assert not error, error
        return answer.get("value")

    def open(self, file):
        self._ask("Navigate", url=file.as_uri())

    def resize(self, width, height):
        """Its window has a least width, which is above a phone's."""
        frame = self.evaluate("outerHeight - innerHeight")
        self._ask("SetWindowRect", width=width, height=height + frame)

    def evaluate(self, expression):
        return self._ask("ExecuteScript", script=f"return ({expression})", args=[])

    def click(self, selector):
        (element,) = self._ask("FindElement", using="css selector", value=selector).values()
        self._ask("ElementClick", id=element)


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not installed")


@contextmanager
def chromium(folder):
    program = _program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield Chromium(playwright.chromium.launch(executable_path=program).new_page(offline=True))


@contextmanager
def firefox(folder):
    program = _program("firefox", "firefox-esr")
    preferences = 'user_pref("marionette.port", 0);\nuser_pref("network.dns.disabled", true);\n'
    (folder / "user.js").write_text(preferences)
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", folder]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port, deadline = folder / "MarionetteActivePort", time.monotonic() + 60
            while not (port.exists() and port.read_text()):
                assert process.poll() is None, "Firefox has ended"
                assert time.monotonic() < deadline, "Firefox does not answer"
                time.sleep(0.1)
            address = ("127.0.0.1", int(port.read_text()))
            with socket.create_connection(address, 60) as link, link.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()
