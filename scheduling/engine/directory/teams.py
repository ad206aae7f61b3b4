from collections import defaultdict
from collections.abc import Iterable, Mapping

from django.contrib.auth.models import Group

from scheduling.engine import sql
from scheduling.engine.directory.names import Names
from scheduling.engine.directory.summary import Event, Refused, Summary
from scheduling.listings import Listing, Team
from scheduling.models import Directory, DirectoryGroup, Identity, User

_Member = User.groups.through


class Teams:
    """As `People`, for groups. Members who are not from this directory are left alone."""

    def __init__(self, directory: Directory, summary: Summary, people: Mapping[str, Identity]):
        self._directory, self._summary, self._people = directory, summary, people
        own = DirectoryGroup.objects.filter(directory__name=directory.name).select_related("group")
        self._groups = {each.subject: each.group for each in own}
        self._names = Names(Group.objects.values_list("name", flat=True))
        # By the group's id, then the person's subject: the id of the row that joins them.
        self._members: dict[int, dict[str, int]] = defaultdict(dict)
        rows = _Member.objects.filter(
            group__synced__in=own, user__identity__directory__name=directory.name
        )
        for group_id, subject, pk in rows.values_list("group", "user__identity__subject", "pk"):
            self._members[group_id][subject] = pk
        self._changed: dict[str, Group] = {}
        self._joining: list[tuple[Group, User]] = []
        self._leaving: list[int] = []

    def follow(self, listing: Listing, most_leavers: int) -> None:
        teams, subjects = listing.teams, dict(enumerate(each.subject for each in listing.people))
        members = (self._people[subject] for each in self._members.values() for subject in each)
        expects_some = most_leavers < 100 and any(member.user.is_active for member in members)
        if expects_some and not any(team.members for team in teams):
            raise Refused(
                "The search found no group with members. "
                "If that is right, set the step's most_leavers to 100 for one run."
            )
        present = {team.subject: team for team in teams}
        # One that is gone is emptied but kept, with its roles, in case it comes back.
        for subject in sorted(self._groups.keys() - present.keys()):
            self._take(Team(subject, self._groups[subject].name, []), [])
        for team in present.values():
            self._take(team, map(subjects.get, team.members))

    def save(self) -> None:
        """After the people, whose ids it needs."""
        new = {subject: group for subject, group in self._changed.items() if group.pk is None}
        sql.save(list(self._changed.values()))
        place = {"directory_id": self._directory.pk}
        sql.insert(
            DirectoryGroup, [{**place, "subject": s, "group_id": g.pk} for s, g in new.items()]
        )
        _Member.objects.filter(pk__in=sql.each(self._leaving)).delete()
        sql.insert(_Member, [{"group_id": g.pk, "user_id": user.pk} for g, user in self._joining])

    def _take(self, team: Team, members: Iterable[str | None]) -> None:
        group = self._groups.get(team.subject) or Group()
        before: dict[str, object] = {}
        after: dict[str, object] = {}
        if not (0 < len(team.name) <= 150 and "\0" not in team.name):
            self._summary.pass_over(team.name, "the group's name is missing or too long")
        elif not self._names.claim(team.name, group.name):
            self._summary.pass_over(team.name, "another group has the name")
        elif group.name != team.name:
            before["name"], after["name"], group.name = group.name, team.name, team.name
        if not group.name:
            return
        had, has = self._members.get(group.pk, {}), self._people.keys() & members
        if had.keys() != has:
            before["members"], after["members"] = (
                sorted(self._people[subject].user.username for subject in each)
                for each in (had, has)
            )
        if after:
            self._changed[team.subject] = group
            self._joining += [(group, self._people[subject].user) for subject in has - had.keys()]
            self._leaving += [had[subject] for subject in had.keys() - has]
            action = "changed" if group.pk else "created"
            self._summary.record(Event(group, action, before if group.pk else {}, after))
