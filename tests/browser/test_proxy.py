"""The app behind nginx, set up as docs/hosting.md says. To Chromium, *.localhost is loopback."""

import gzip
import re
import shutil
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from mcfv.ui import HOME
from mcfv.ui.plumbing.internals import STATIC
from tests.browser.actions import choose_file, click, summary
from tests.browser.processes import free_port, running

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    %s
    server {
        listen 443 ssl;
        server_name course.localhost;
        ssl_certificate /etc/ssl/example.edu.crt;
        ssl_certificate_key /etc/ssl/example.edu.key;
        default_type text/html;
        return 200 '%s';
    }
}
"""
CERTIFY = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout tls.key -out tls.crt"


@pytest.fixture(scope="module")
def browser(browser):
    """A Chromium that takes our certificate, even for a frame's downloads, and blocks tracking."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    flags = ["--ignore-certificate-errors", "--test-third-party-cookie-phaseout"]
    with browser.browser_type.launch(executable_path=program, args=flags) as strict:
        yield strict


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    if not (shutil.which("nginx") and shutil.which("openssl")):
        pytest.skip("the proxy tests need nginx and openssl on the PATH")
    folder, port, tls = tmp_path_factory.mktemp("site"), free_port(), free_port()
    subprocess.run(CERTIFY.split(), cwd=folder, check=True, capture_output=True)
    docs = (HOME / "docs/hosting.md").read_text("utf-8")
    config = NGINX % tuple(re.findall(r"```(?:nginx|html)\n(.*?)```", docs, re.S))
    for theirs, ours in {
        ":8501": f":{port}",
        "listen 443": f"listen 127.0.0.1:{tls}",
        "/etc/ssl/example.edu": "tls",
        "//example.edu": f"//app.localhost:{tls}",
        "example.edu": "app.localhost",
    }.items():
        config = config.replace(theirs, ours)
    (folder / "nginx.conf").write_text(config)
    url = f"https://app.localhost:{tls}/mcfv"
    mcfv = Path(sys.executable).with_name("mcfv")
    with (
        running([mcfv, "--no-browser", f"--port={port}", f"--public-url={url}"], port, folder),
        running(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"], tls, folder),
    ):
        yield SimpleNamespace(
            port=port,
            public=url,
            course=f"https://course.localhost:{tls}",
            loopback=f"http://127.0.0.1:{port}",
        )


@pytest.mark.parametrize("entrance", ["public", "course", "loopback"])
def test_paste_links_upload_and_download_work(browser, site, entrance):
    with browser.new_page(viewport={"width": 1366, "height": 900}) as tab:
        tab.goto(getattr(site, entrance))
        app = tab.frames[-1]
        click(app, "Paste")
        app.get_by_role("textbox", name="Your episodes").fill("A, 0, B, 0\nB, 8")
        click(app, "Use these")
        expect(summary(app)).to_have_text("V[A]=0.0, V[B]=4.0")

        click(app, "Compare")
        app.wait_for_url(re.compile(r"/compare\?.*episodes="))
        app.goto(app.url)
        expect(app.get_by_role("textbox", name="Your episodes")).to_have_value("A, 0, B, 0\nB, 8")
        click(app, "Explore")
        expect(summary(app)).to_have_text("V[A]=0.0, V[B]=4.0")
        app.goto(app.url)

        click(app, "Upload")
        rows = "".join(f"{episode},C,3\n" for episode in range(150_000))  # past nginx's usual 1 MB
        data = f"episode,state,reward\n{rows}".encode()
        file = {"name": "log.csv", "mimeType": "text/csv", "buffer": data}
        choose_file(app, file)
        expect(summary(app)).to_have_text("V[C]=3.0")

        click(app, "Export")
        with tab.expect_download() as download:
            app.get_by_role("button", name=re.compile(r"Values .*\(CSV\)")).click()
        assert '"C",3,150000' in download.value.path().read_text("utf-8")


def ask(site, method, path, headers):
    connection = HTTPConnection("127.0.0.1", site.port, timeout=20)
    connection.request(method, path, headers=headers)
    return connection.getresponse()


def test_an_upload_without_the_xsrf_token_is_refused(site):
    answer = ask(site, "PUT", "/mcfv/_stcore/upload_file/session/file", {})
    assert (answer.status, b"XSRF" in answer.read()) == (403, True)


@pytest.mark.parametrize(("host", "status"), [("app.localhost", 101), ("other.localhost", 403)])
def test_only_an_allowed_host_connects(site, host, status):
    headers = {
        "Host": host,
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    assert ask(site, "GET", "/mcfv/_stcore/stream", headers).status == status


def test_scripts_are_compressed_for_those_who_ask(site):
    file = next(STATIC.glob("static/js/index.*.js"))
    path = f"/mcfv/static/js/{file.name}"
    compressed = ask(site, "GET", path, {"Accept-Encoding": "gzip"}).read()
    assert gzip.decompress(compressed) == ask(site, "GET", path, {}).read() == file.read_bytes()
