"""Gives each event its user's plan: fanfold run join.py --input users=users.csv events.csv"""

reads = "rows"


def users(row):
    yield row["user"], row["plan"]


inputs = {"users": users}


def mapper(event):
    yield event["user"], event


def reducer(user, values):
    # The values of named inputs come first.
    plan = None
    for value in values:
        if isinstance(value, str):
            plan = value
        else:
            yield {**value, "plan": plan}
