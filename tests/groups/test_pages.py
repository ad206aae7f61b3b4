from scheduling.models import AgentGroup
from tests.groups.support import Member, change_group, make_group
from tests.support.factories import make_job, make_project, make_schedule


def test_a_group_is_created_and_granted_with_the_warning(visitor):
    make_project()
    assert "can read each other's secrets" in visitor.open("/agent-groups/new/").text
    typed = {"name": "etl", "timezone": "Asia/Tokyo", "projects": "warehouse"}
    page = visitor.save("/agent-groups/new/", typed)
    assert "warehouse" in page.text_of("grants")
    assert "Asia/Tokyo" in page.text_of("figures")
    assert "Another agent group" in visitor.refused("/agent-groups/new/", typed).text


def test_the_page_shows_capacity_backlog_the_longest_wait_and_disagreement(visitor, pair, tick_at):
    a, b = pair
    Member("c", timezone="Europe/Paris")
    url = f"/agent-groups/{change_group(primary='b').pk}/"
    for name, cron in (("early", "0 9 * * *"), ("late", "5 9 * * *"), ("later", "6 9 * * *")):
        make_job(name, cron, agent_group="etl")
    b.stop()
    tick_at("09:00", "09:05", "09:06")
    a.claim(1)
    page = visitor.open(url)
    for figure in ("8 slots 1 running", "2 runs", "b a stands in"):
        assert figure in page.text_of("figures")
    [wait] = page.find("figures").all("ticking-time")
    assert wait.attributes["at"].startswith("2030-03-04T09:05")
    assert "disagree about the time zone: UTC on b, a; Europe/Paris on c" in page.text


def test_editors_offer_only_what_is_granted(visitor, pair):
    make_group("closed", all_projects=False)
    Member("z", "closed")
    job = make_job()
    for url in (f"/jobs/{job.pk}/edit/", f"/operations/{job.operation_id}/edit/"):
        page = visitor.open(url)
        assert list(page.options("agent_group")) == ["", "built-in", "etl"]
        assert list(page.options("agent")) == ["", "a", "b"]
    saved = visitor.save(f"/jobs/{job.pk}/edit/", {"agent": "b"})
    assert "Only on b" in saved.text_of("figures")


def test_queries_do_not_grow_with_groups_agents_or_backlog(visitor, pair, tick_at):
    urls = "/agent-groups/", f"/agent-groups/{AgentGroup.objects.get(name='etl').pk}/"
    make_job(agent_group="etl")
    tick_at("09:00")
    few = [len(visitor.queries(url)) for url in urls]
    for number in range(5):
        make_group(f"group {number}")
        Member(f"agent {number}")
        make_job(f"job {number}", agent=f"agent {number}")
    tick_at("10:00")
    assert [len(visitor.queries(url)) for url in urls] == few


def test_a_jobs_preview_is_in_the_zone_of_the_group_that_it_chooses(visitor):
    make_group(timezone="Asia/Tokyo")
    url = f"/jobs/{make_job(schedule=make_schedule(timezone=None)).pk}/edit/"
    assert "Asia/Tokyo" not in visitor.preview(url).text
    assert "Asia/Tokyo" in visitor.preview(url, {"agent_group": "etl"}).text
