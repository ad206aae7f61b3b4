"""An OpenID Connect provider on loopback, which signs in whoever `claims` describes."""

import base64
import hashlib
import json
import secrets
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT, SECRET = "rota", "shared-phrase"
KEY = RSAKey.generate_key(2048, {"kid": "one"})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        if url.path == "/authorize":
            asked, code = dict(parse_qsl(url.query)), secrets.token_hex()
            server.codes[code] = asked
            back = f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"
            return self._answer(302, {}, Location=back)
        paths = {"authorization_endpoint": "authorize", "token_endpoint": "token"}
        paths |= {"jwks_uri": "keys", "userinfo_endpoint": "me"}
        metadata = {name: f"{server.issuer}/{path}" for name, path in paths.items()}
        documents = {
            "/.well-known/openid-configuration": {"issuer": server.issuer, **metadata},
            "/keys": {"keys": [KEY.as_dict(private=False)]},
            "/me": {"sub": server.claims.get("sub"), **server.profile},
        }
        return self._answer(200, documents[url.path])

    def do_POST(self):
        server = self.server
        given = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked = server.codes.pop(given["code"], {})
        digest = hashlib.sha256(given.get("code_verifier", "").encode()).digest()
        basic = base64.b64encode(f"{CLIENT}:{SECRET}".encode()).decode()
        if (
            self.headers["Authorization"] != f"Basic {basic}"
            or asked.get("code_challenge") != base64.urlsafe_b64encode(digest).decode().rstrip("=")
            or asked["redirect_uri"] != given["redirect_uri"]
        ):
            return self._answer(400, {"error": "invalid_grant"})
        now = int(time.time())
        usual = {"iss": server.issuer, "aud": CLIENT, "iat": now, "exp": now + 60}
        claims = usual | {"nonce": asked["nonce"]} | server.claims
        token = jwt.encode({"alg": "RS256", "kid": "one"}, claims, server.key)
        return self._answer(200, {"access_token": "a", "token_type": "Bearer", "id_token": token})

    def _answer(self, status, document, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *_):
        pass


@contextmanager
def running_provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.issuer = f"http://127.0.0.1:{server.server_port}"
        server.codes, server.key, server.profile = {}, KEY, {}
        address = {"email": "sam@example.com", "email_verified": True}
        server.claims = {"sub": "1", "preferred_username": "sam", **address}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
