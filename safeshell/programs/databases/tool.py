"""What the tools that reach a database have in common: a stage, dotenv files, and settings that name a connection."""

from __future__ import annotations

import re

from safeshell.base.holes import is_known
from safeshell.known.stages import says_production, says_tests
from safeshell.programs.databases.configs import Config, read
from safeshell.programs.databases.variables import URLS, named_by
from safeshell.programs.dotenv_files import in_files
from safeshell.world.database_effects import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call

# Any project may choose its settings by these. Clients and images set NODE_ENV for themselves, so an inherited one
# counts only for the tools that are known to go by it.
STAGES = ("APP_ENV", "DJANGO_SETTINGS_MODULE", "FLASK_ENV", "ASPNETCORE_ENVIRONMENT", "SPRING_PROFILES_ACTIVE")
STAGES_IF_ASSIGNED = ("NODE_ENV", "ENV", "ENVIRONMENT", "STAGE", "DJANGO_ENV", "GO_ENV", "RAILS_ENV", "MIX_ENV")
# Where a project may have a database for each NODE_ENV.
CHOSEN_BY_NODE_ENV = """.env.production .env.production.local knexfile ormconfig ormconfig.json config/database
    config/config config/config.json config/production config/production.json prisma/schema.prisma""".split()
LOADS_DOTENV = re.compile(r"dotenv|read_env\(|env_file|decouple|loadEnv(?:File|Config)\(")
DOTENV_NAME = re.compile(r"""["'/ =](\.env(?:\.[\w.]{1,40})?)(?=["'\s]|\Z)""")
OVERRIDES = re.compile(r"override\w{0,20}\s*[:=]\s*(?:true|1)", re.IGNORECASE)
SET_IN_CODE = re.compile(r"""(?:environ\[["']|process\.env\.)(\w+)(?:["']\])?[ \t]*=(?!=)[ \t]*["'`]?([^"'`\n]*)""")
SCRIPT_ENDS = (".ts", ".js", ".mts", ".mjs", ".cjs")


class Tool:
    """A call, with the variables that it has once it has loaded its files."""

    def __init__(self, call: Call, is_test_run: bool) -> None:
        self.call = call
        self.is_test_run = is_test_run
        self.variables = call.environment()
        self.stage = ""  # the environment that it runs in, where it has such a notion

    def option(self, *names: str) -> str:
        """The last value of one of these options. The tools are too many to have a grammar each."""
        words = self.call.args
        found = ""
        for word, following in zip(words, [*words[1:], ""], strict=False):
            name, has_value, value = word.partition("=")
            if name in names:
                found = value if has_value else following
        return found

    def choose_stage(self, variable: str, default: str, *options: str) -> str:
        self.stage = self.option(*options) or self.variables.get(variable) or ("test" if self.is_test_run else default)
        return self.stage

    def staged(self, databases: list[Database]) -> list[Database]:
        """At least one, each with the environment that it is used in."""
        stage = self._production_stage(has_database=bool(databases))
        databases = databases or [Database()]
        for database in databases:
            database.environment = database.environment or stage
        return databases

    def _production_stage(self, has_database: bool) -> str:
        assigned = dict(self.call.assigned())
        if self.is_test_run and "NODE_ENV" in assigned and not has_database and not self.script(*CHOSEN_BY_NODE_ENV):
            del assigned["NODE_ENV"]  # It only chooses the production build of the code.
        stages = [*map(self.variables.get, STAGES), *map(assigned.get, STAGES_IF_ASSIGNED)]
        return next(filter(says_production, [self.stage] if self.stage else filter(None, stages)), "")

    def load(self, files: list[str], overrides: bool = False) -> None:
        if overrides:
            self.variables |= in_files(self.call, reversed(files))
        else:
            self.variables = in_files(self.call, files) | self.variables

    def load_as(self, code: str) -> None:
        """Loads the dotenv files that this set-up code does, and takes the variables that it sets."""
        if LOADS_DOTENV.search(code):
            self.load(list(dict.fromkeys(DOTENV_NAME.findall(code))) or [".env"], bool(OVERRIDES.search(code)))
        for name, value in SET_IN_CODE.findall(code):
            self.variables[name] = value if "://" in value or name not in URLS else ""

    def script(self, *stems: str) -> str:
        return read(self.call, *[stem + end for stem in stems for end in ("", *SCRIPT_ENDS) if stem])

    def by_variables(self) -> list[Database]:
        return named_by(self.call, self.variables, self.is_test_run)

    def configured(self, text: str, *name_keys: str, is_code: bool = True) -> list[Database]:
        """What the settings name. Where they don't tell, the usual variables are the best guess."""
        database = Config(self.call, text, self.variables, is_code).database(*name_keys)
        if database and is_known(database.host + database.name):
            return [database]
        return self.by_variables() + ([database] if database else [])

    def by_stage(self, text: str, development: str, is_code: bool = True) -> list[Database]:
        """For a tool with settings for each environment. `development` has those of the usual one."""
        databases = self.configured(text, is_code=is_code) if text else self.by_variables()
        databases = databases or [Database()]
        usual = Config(self.call, development, self.variables, is_code).database()
        shared = {repr(database) for database in [usual, *named_by(self.call, self.variables)]}
        for database in databases:
            is_apart = repr(database) not in shared and is_known(database.name)
            database.is_tests_own = says_tests(self.stage) and is_apart
        return databases
