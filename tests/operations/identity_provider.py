"""A small OpenID Connect provider on loopback. It signs in whoever `claims` describes."""

import json
import time
from base64 import urlsafe_b64encode
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

CLIENT = "abstrackr"
KEY = jwt.Key.load("k" * 32, "HS256")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, address = self.server, urlsplit(self.path)
        if address.path == "/authorize":
            asked = provider.asked = dict(parse_qsl(address.query))
            back = f"{asked['redirect_uri']}?{urlencode({'code': 'granted', 'state': asked['state']})}"
            self.reply({}, 302, Location=back)
        elif address.path == "/userinfo":
            self.reply(provider.claims)
        else:
            ends = {"authorization": "authorize", "token": "token", "userinfo": "userinfo"}
            urls = {f"{name}_endpoint": f"{provider.url}/{path}" for name, path in ends.items()}
            self.reply({"issuer": provider.url, "jwks_uri": f"{provider.url}/keys", **urls})

    def do_POST(self):
        provider = self.server
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        challenge = urlsafe_b64encode(sha256(sent["code_verifier"].encode()).digest()).decode().rstrip("=")
        if (sent["code"], challenge) != ("granted", provider.asked["code_challenge"]):
            return self.reply({"error": "invalid_grant"}, 400)
        now = int(time.time())
        claims = {"iss": provider.url, "aud": CLIENT, "iat": now, "exp": now + 600, **provider.claims}
        if "nonce" in provider.asked:
            claims["nonce"] = provider.asked["nonce"]
        return self.reply({"access_token": "access", "id_token": jwt.encode(claims, KEY)})

    def reply(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def identity_provider():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()
