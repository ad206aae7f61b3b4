from typing import Any, get_args

from django.core.management.base import CommandParser

from scheduling.actions import Actor
from scheduling.actions.tokens import create_token, revoke_token
from scheduling.management.base import RotaCommand
from scheduling.models import Token, User
from scheduling.shapes import Invalid
from scheduling.specs.tokens import TokenSpec


class Command(RotaCommand):
    help = "Create, list or revoke a user's API tokens."
    creates_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True, metavar="VERB")
        create = verbs.add_parser("create", help="print a new token, which cannot be had again")
        listing = verbs.add_parser("list", help="list a user's tokens and calendar feeds")
        revoke = verbs.add_parser("revoke", help="end one at once")
        for verb in (create, listing, revoke):
            verb.add_argument("username", metavar="USER")
        create.add_argument("--name", default="command line", help="what it is for")
        roles = get_args(TokenSpec.model_fields["role"].annotation)
        create.add_argument("--role", choices=roles, help="the highest that it may use")
        create.add_argument(
            "--project", action="append", dest="projects", help="only this one; may be repeated"
        )
        create.add_argument("--expires-after", metavar="DURATION", help="default: 90d")
        revoke.add_argument("number", type=int, metavar="ID", help="as listed")

    def handle(self, *, verb: str, username: str, **options: Any) -> None:
        if (user := User.objects.filter(username=username, is_active=True).first()) is None:
            raise Invalid.at(message=f"There is no active user “{username}”.")
        by, own = Actor.command_line(), user.tokens.exclude(kind=Token.Kind.TRIGGER)
        if verb == "create":
            spec = TokenSpec.parse({key: options[key] for key in TokenSpec.model_fields})
            self.stdout.write(create_token(user, spec, by=by)[1])
        elif verb == "list":
            for each in own.order_by("pk"):
                end = f", until {each.expires_at:%Y-%m-%d %H:%M} UTC" if each.expires_at else ""
                self.stdout.write(f"{each.pk}  {each.get_kind_display()} “{each}”{end}")
        elif token := own.filter(pk=options["number"]).first():
            revoke_token(token, by=by)
            self.stdout.write(f"Revoked “{token}”.")
        else:
            raise Invalid.at(message=f"{username} has no token {options['number']}.")
