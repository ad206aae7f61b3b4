from scheduling.models import User
from scheduling.shapes import Invalid


def user_named(name: str) -> User:
    if (user := User.objects.filter(username=name).first()) is None:
        raise Invalid.at(message=f"There is no user “{name}”.")
    return user
