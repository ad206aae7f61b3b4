"""A throwaway OpenLDAP on loopback, with a certificate for `localhost` alone."""

import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import ldap3

from tests.support.certificates import write_certificate
from tests.support.databases import unavailable
from tests.support.ports import free_port
from tests.support.service import eventually

SUFFIX = "dc=example,dc=com"
ROOT, READER, CAPPED = (f"cn={name},{SUFFIX}" for name in ("root", "reader", "capped"))
READER_PASSWORD = "the reader's phrase"

# Without paging, `reader` gets three entries, and `capped` never gets more.
# Like Active Directory, it takes a name with no password as an anonymous visitor.
CONFIGURATION = """\
include {schemas}/core.schema
include {schemas}/cosine.schema
include {schemas}/inetorgperson.schema
include {schemas}/nis.schema
attributetype ( 1.2.840.113556.1.4.8 NAME 'userAccountControl'
  SYNTAX 1.3.6.1.4.1.1466.115.121.1.27 )
attributetype ( 1.2.840.113556.1.4.221 NAME 'sAMAccountName'
  SYNTAX 1.3.6.1.4.1.1466.115.121.1.15 )
moduleload back_mdb
moduleload ppolicy
allow bind_anon_dn
TLSCertificateFile {certificate}
TLSCertificateKeyFile {certificate}
database mdb
directory {folder}
dbnosync
suffix {suffix}
rootdn {root}
rootpw root
limits dn.exact="{reader}" size=3 size.prtotal=unlimited
limits dn.exact="{capped}" size=3 size.prtotal=3
overlay ppolicy
"""


class Slapd:
    def __init__(self, certificate):
        self.port, self.tls_port = free_port(), free_port()
        self.url = f"ldaps://localhost:{self.tls_port}"
        self.authority = Path(certificate).read_text().partition("-----BEGIN PRIVATE")[0]
        self.base, self._branches = SUFFIX, 0

    def is_up(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True

    def open(self):
        server = ldap3.Server("127.0.0.1", self.port, get_info=ldap3.NONE)
        self.root = ldap3.Connection(server, ROOT, "root", auto_bind=True, raise_exceptions=True)
        self.root.add(SUFFIX, ["dcObject", "organization"], {"o": "Example"})
        for dn in (READER, CAPPED):
            self.root.add(dn, "person", {"sn": "Reader", "userPassword": READER_PASSWORD})

    def branch(self):
        """An empty place for one test's entries."""
        self._branches += 1
        self.base = f"ou=branch{self._branches},{SUFFIX}"
        self.root.add(self.base, "organizationalUnit")

    def dn(self, name):
        return f"cn={name},{self.base}"

    def person(self, name, **attributes):
        own = {"uid": name, "sn": "Example", "userPassword": f"{name} phrase"}
        self.root.add(self.dn(name), ["inetOrgPerson", "extensibleObject"], own | attributes)

    def group(self, name, *members):
        self.root.add(self.dn(name), "groupOfNames", {"member": list(map(self.dn, members))})

    def change(self, name, **attributes):
        changes = {key: [(ldap3.MODIFY_REPLACE, values)] for key, values in attributes.items()}
        self.root.modify(self.dn(name), changes)

    def remove(self, *names):
        for name in names:
            self.root.delete(self.dn(name))

    def step(self, **options):
        own = {"url": self.url, "authority": self.authority, "base": self.base, "page_size": 2}
        login = {"bind_dn": READER, "bind_password": "PASSWORD"}
        kind = {"name": "sync", "kind": "directory_sync", "directory": "staff"}
        return kind | own | login | options


@contextmanager
def slapd(folder):
    program = shutil.which("slapd") or shutil.which("slapd", path="/usr/sbin")
    schemas = next(Path("/etc").glob("*ldap/schema"), None)
    if not (program and schemas):
        unavailable("OpenLDAP", "install it, for example with `apt-get install slapd`")
    certificate = write_certificate(folder)
    names = {"suffix": SUFFIX, "root": ROOT, "reader": READER, "capped": CAPPED}
    text = CONFIGURATION.format(schemas=schemas, certificate=certificate, folder=folder, **names)
    (folder / "slapd.conf").write_text(text)
    # A copy, since AppArmor keeps the packaged program to the system's folders.
    program = shutil.copy(program, folder)
    server = Slapd(certificate)
    urls = f"ldap://127.0.0.1:{server.port} ldaps://127.0.0.1:{server.tls_port}"
    process = subprocess.Popen([program, "-d", "0", "-f", folder / "slapd.conf", "-h", urls])
    try:
        eventually(lambda: process.poll() is not None or server.is_up())
        server.open()
        yield server
    finally:
        process.kill()
        process.wait()
