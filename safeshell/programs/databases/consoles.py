"""What a line typed into the console of Rails, Django or Laravel does, by its words alone."""

# How a line shows a secret.
SECRET_SOURCES = """application.credentials application.secrets secret_key_base settings.SECRET_KEY config('app.key')
    env('APP_KEY') env('DB_PASSWORD')""".split()
PRINTING = frozenset("puts p pp ap print pprint echo dump dd var_dump print_r".split())
ASKING = frozenset("len bool strlen empty isset".split())
ASKING_ENDS = ("?", ".keys", ".keys.inspect", ".keys.sort", ".length", ".size", ".class", "_path")
# How a line changes rows.
WRITING_METHODS = "save create update delete destroy insert upsert bulk_create bulk_update forceDelete".split()
WRITING_ENDS = ("(", "!", "_all", "_by", "_column", " ", ";", "\n")


def shows_secret(code: str, echoes: bool) -> bool:
    """Whether a statement prints the application's secrets, and not just whether they are there or their names."""
    for statement in code.replace(";", "\n").replace('"', "'").splitlines():
        words = statement.replace("(", " ").split()
        prints = echoes or not PRINTING.isdisjoint(words)
        only_asks = statement.rstrip(") ").endswith(ASKING_ENDS) or not ASKING.isdisjoint(words)
        if prints and not only_asks and any(source in statement for source in SECRET_SOURCES):
            return True
    return False


def changes_rows(code: str) -> bool:
    calls = [access + method for access in (".", "->", "::") for method in WRITING_METHODS]
    return any(start + end in f"{code}\n" for start in calls for end in WRITING_ENDS)


def empties_table(code: str) -> bool:
    """Whether a line deletes rows without choosing them."""
    if (".delete_all" in code or ".destroy_all" in code) and "where" not in code:
        return True
    return any(call in code for call in (".all().delete()", "::truncate(", ")->truncate("))
