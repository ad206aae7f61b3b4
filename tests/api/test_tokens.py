import re

from scheduling.actions.members import set_role
from scheduling.models import AuditEntry, Role, Token, User
from tests.access.support import member
from tests.api.support import Api
from tests.support.factories import ADMIN, make_job, make_project


def test_only_the_hash_is_stored(api):
    assert api("GET /token")["user"] == "ada"
    assert api.secret not in str([*Token.objects.values(), *AuditEntry.objects.values()])


def test_a_token_expires(ada, clock):
    api = Api(ada, expires_after="1h")
    clock.advance("59m")
    api("GET /jobs")
    clock.advance("1m")
    assert api.status("GET /jobs") == 401


def test_a_token_ends_when_revoked_and_with_its_user(ada):
    revoked, other = Api(ada), Api(ada)
    revoked("DELETE /token")
    assert revoked.status("GET /jobs") == 401
    other("GET /jobs")
    User.objects.update(is_active=False)
    assert other.status("GET /jobs") == 401


def test_a_token_has_the_lower_of_its_own_role_and_its_users(db, clock):
    job = make_job()
    user = member(Role.OWNER, job.project).user
    api = Api(user, role="operator")
    api(f"POST /jobs/{job.pk}/runs")
    assert api.status(f"DELETE /jobs/{job.pk}") == 403
    set_role(job.project, user, Role.VIEWER, by=ADMIN)
    assert api.status(f"POST /jobs/{job.pk}/runs") == 403


def test_the_command_creates_lists_and_revokes(api, rota):
    make_project("other"), make_project()
    api.secret = rota(
        "token", "create", "ada", "--project", "warehouse", "--name", "ci"
    ).out.strip()
    assert [each["name"] for each in api("GET /projects")["items"]] == ["warehouse"]
    number = re.search(r"(\d+)  API token “ci”, until 2030-06-02", rota("token", "list", "ada").out)
    assert rota("token", "revoke", "ada", number[1]).code == 0
    assert api.status("GET /projects") == 401
    assert rota("token", "create", "nobody").code == 2
    assert rota("token", "create", "ada", "--project", "nowhere").code == 2


def test_the_page_shows_a_secret_once_and_revokes_only_ones_own(api, client):
    project = make_project()
    theirs = api.token
    client.force_login(member(Role.VIEWER, project).user)
    form = {"_answer": "", "name": "report", "role": "viewer", "expires_after": "1d"}
    api.secret = re.search(r"rota_api_[\w-]+", client.post("/account/tokens/new/", form).text)[0]
    own = api("GET /token")
    page = client.get("/account/tokens/").text
    assert "report" in page
    assert api.secret not in page
    for pk in (theirs.pk, own["id"]):
        client.post(f"/account/tokens/{pk}/revoke/", {"confirmed": "yes"})
    assert list(Token.objects.all()) == [theirs]
