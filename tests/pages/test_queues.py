from scheduling.models import AgentGroup, Queue
from tests.pages.log import text_in
from tests.queues.support import RETRY, ask, run
from tests.support.factories import tick


def test_a_queue_shows_what_runs_and_what_waits_behind_it(visitor, agent):
    first, _ = ask("first", queue="<b>"), ask("second", queue="<b>")
    tick()
    agent.claim()
    waiting = f"Waiting in the queue “<b>”, behind run {first}."
    assert waiting in visitor.open("/queues/").text
    text = visitor.open(f"/queues/{Queue.objects.get().pk}/").text
    assert text.index("first") < text.index("Running") < text.index(waiting)


def test_widths_and_reserves_are_edited(visitor, agent):
    ask("load", queue="loads")
    url = f"/queues/{Queue.objects.get().pk}/edit/"
    visitor.refused(url, {"width": "0"})
    assert "3 at a time" in visitor.save(url, {"width": "3"}).text
    page = visitor.save(f"/queues/slots/{AgentGroup.objects.get().pk}/", {"reserved_slots": "1"})
    assert "4 slots, 1 kept for high priority" in page.text


def test_the_pages_take_as_many_queries_for_many_runs_as_for_few(visitor, agent):
    def counts(size):
        for number in range(size):
            ask(f"{size}.{number}", queue="long" if number % 2 else f"{size}.{number}")
        tick()
        long = Queue.objects.get(name="long")
        return [len(visitor.queries(url)) for url in ("/queues/", f"/queues/{long.pk}/")]

    assert counts(4) == counts(30)


def test_each_attempt_has_its_own_output(visitor, agent, clock):
    pk = ask("load", retry=RETRY)
    agent.work("failed", output="first try", reason="It broke.")
    clock.advance("1m")
    agent.work(output="second try")
    assert "It broke." in visitor.open(f"/runs/{pk}/").text
    source = f"/runs/{pk}/attempts/1/log/"
    assert source in visitor.client.get(f"/runs/{pk}/?attempt=1").content.decode()
    assert text_in(visitor.client.get(source).json()) == "first try"
    assert run(pk).state == "succeeded"
