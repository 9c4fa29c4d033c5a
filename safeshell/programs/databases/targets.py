"""Which databases a framework, a migration tool or a test runner would reach, each in its own order of precedence."""

from __future__ import annotations

import re

from safeshell.known.stages import says_production
from safeshell.languages.sql.locations import at_location, in_file, on_server
from safeshell.programs.databases.configs import COMPUTED, Config, read, section
from safeshell.programs.databases.tool import DOTENV_NAME, OVERRIDES, Tool
from safeshell.programs.dotenv_files import cascade, in_files
from safeshell.world.database_effects import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.call import Call

URL_OPTIONS = ("--url", "-url", "--database-url", "--db-url", "--connection", "-database")
URL_STARTS = ("postgres://", "postgresql://", "mysql://")
STAGE_OPTIONS = ("--env", "--environment", "-e")

PHPUNIT_SETTING = re.compile(r"<!--(?s:.*?)(?:-->|\Z)|<(env|server)\s([^<>]*+)>")
ATTRIBUTE = re.compile(r"""\b(name|value|force)=["']([^"']*+)""")
CACHED_CONNECTION = re.compile(r"'database' =>\s*+(?:array \(|\[)\s*+'default' => '(\w+)'")
DJANGO_SETTINGS = re.compile(r"""DJANGO_SETTINGS_MODULE["']?\s*+[,=]\s*+["']?([\w.]+)""")
DATASOURCE_URL = re.compile(r"""datasource(?:\.|:(?s:.{0,1000}?)\s)(?:jdbc-)?url[ \t]*+[:=][ \t]*+["']?([^\s"']++)""")
PLACEHOLDER = re.compile(r"\$\{([\w.]{1,100}+):?([^{}]{0,500}+)\}")

SPRING_ENDS = (".properties", ".yml", ".yaml")
EMBEDDED = ("jdbc:h2:mem:", "jdbc:hsqldb:mem:", "jdbc:derby:memory:", "jdbc:tc:")
PYTHON_SET_UP = ("conftest.py", "tests/conftest.py", "tests/__init__.py")
PYTHON_PROJECT = ("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt")
SET_UP_FILES = re.compile(r"""(?:setupFiles\w{0,8}|globalSetup)["']?:\s*+(\[[^\]]{0,500}+|\S{1,200}+)""")
RELATIVE_PATH = re.compile(r"""["'](?:<rootDir>/)?([\w./-]+)["']""")
MOST_SET_UP_FILES = 5


def databases_of(call: Call, is_test_run: bool = False) -> list[Database]:
    """At least one, though nothing may be known of it."""
    tool = Tool(call, is_test_run)
    url = tool.option(*URL_OPTIONS) or _url_operand(call)
    find = next((find for names, find in FINDERS.items() if call.name in names.split()), _any_tool)
    databases = [at_location(url, call)] if url and not is_test_run else find(tool)
    return tool.staged(databases)


def databases_of_script(call: Call, path: str) -> list[Database]:
    """Those that a script's variables name, with the files that its runtime or its own code loads."""
    tool = Tool(call, is_test_run=False)
    if file := tool.option("--env-file", "--env-file-if-exists"):
        tool.load([file])
    elif call.name == "bun":
        tool.load(cascade(tool.variables.get("NODE_ENV") or "development"))
    code = "\n".join([read(call, path), *[word for word in call.args if word.startswith("dotenv")]])
    tool.load_as(code)
    if "@prisma/client" in code and not tool.script("prisma.config"):
        tool.load([".env"])
    return [database for database in tool.staged(tool.by_variables()) if not database.is_scratch]


def shadow_databases(call: Call) -> list[Database]:
    """Those that Prisma empties to try its migrations in, if the project gives it one."""
    tool = Tool(call, is_test_run=False)
    url = tool.option("--shadow-database-url") or _prisma_config(tool).value("shadowdatabaseurl")
    return [at_location(url, call)] if url else []


def _url_operand(call: Call) -> str:
    """As goose takes one. After an option, a URL is for something else."""
    pairs = zip(["", *call.args], call.args, strict=False)
    return next((word for before, word in pairs if word.startswith(URL_STARTS) and not before.startswith("-")), "")


def _any_tool(tool: Tool) -> list[Database]:
    return tool.by_variables()


def _with_dotenv(tool: Tool) -> list[Database]:
    tool.load([".env"])
    return tool.by_variables()


# Ruby and Elixir.


def _rails(tool: Tool) -> list[Database]:
    """DATABASE_URL outranks database.yml, unless the environment has a `url` there."""
    call = tool.call
    options = ("RAILS_ENV", *STAGE_OPTIONS) if call.name in ("rails", "rake") else ()  # To rspec, -e is an example.
    tool.is_test_run = tool.is_test_run or any(word.startswith("db:test:") for word in call.args)
    stage = tool.choose_stage("RAILS_ENV" if "RAILS_ENV" in tool.variables else "RACK_ENV", "development", *options)
    if "dotenv" in read(call, "Gemfile"):
        tool.load(cascade(stage))
    text = read(call, "config/database.yml")
    own = section(text, stage)
    config = Config(call, own, tool.variables, is_code=False)
    url = tool.option("DATABASE_URL") or tool.variables.get("DATABASE_URL")
    if url and not config.value("url"):
        return [at_location(url, call, config.database())]
    return tool.by_stage(own, section(text, "development"), is_code=False)


def _ecto(tool: Tool) -> list[Database]:
    """runtime.exs is read last. What follows its test for :prod is for production alone."""
    call = tool.call
    stage = tool.choose_stage("MIX_ENV", "dev")
    runtime = read(call, "config/runtime.exs").partition(":prod")[0]
    own = "\n".join(_repositories(runtime) + _repositories(read(call, f"config/{stage}.exs")))
    return tool.by_stage(own, "\n".join(_repositories(read(call, "config/dev.exs"))))


def _repositories(text: str) -> list[str]:
    return [block for block in re.split(r"\bconfig :", text) if "Repo," in block.partition("\n")[0]]


# Java.


def _spring(tool: Tool) -> list[Database]:
    """A system property outranks the variables, they a profile's file, and that the common one."""
    tool.stage = tool.option("-Dspring.profiles.active")
    if url := tool.option("-Dspring.datasource.url") or tool.variables.get("SPRING_DATASOURCE_URL"):
        return [at_location(url, tool.call)]
    has_own_server = "testcontainers" in read(tool.call, "pom.xml", "build.gradle", "build.gradle.kts")
    if not tool.is_test_run or has_own_server:
        return tool.by_variables()
    profiles = tool.stage or tool.variables.get("SPRING_PROFILES_ACTIVE") or "test"
    stems = [*[f"application-{profile}" for profile in reversed(profiles.split(","))], "application"]
    url = next(filter(None, [_datasource(tool, stem + end) for stem in stems for end in SPRING_ENDS]), "")
    if url.startswith(EMBEDDED):
        return [Database(is_scratch=True)]
    return [at_location(url, tool.call)] if url else tool.by_variables()


def _datasource(tool: Tool, name: str) -> str:
    """The URL in one of Spring's files. The tests' file hides the main one of the same name."""
    text = read(tool.call, f"src/test/resources/{name}") or read(tool.call, f"src/main/resources/{name}")
    found = DATASOURCE_URL.search(text.partition("\n---")[0])
    return PLACEHOLDER.sub(lambda part: tool.variables.get(part[1], part[2]), found[1]) if found else ""


# PHP.


def _laravel(tool: Tool) -> list[Database]:
    """A cached configuration outranks everything. `.env.NAME` is read in place of `.env`, but only if it exists."""
    call = tool.call
    if tool.is_test_run:
        _apply_phpunit(tool)
    cache = read(call, "bootstrap/cache/config.php")
    if cached := CACHED_CONNECTION.search(cache):
        tool.stage = Config(call, section(cache, "app"), {}).value("env")
        return tool.configured(section(cache[cached.end() :], tool.option("--database") or cached[1]))
    stage = tool.option("--env") or tool.variables.get("APP_ENV", "")
    file = f".env.{stage}" if stage and call.kind(f".env.{stage}") else ".env"
    # Under `testing`, a database that comes from production's own file is still production's.
    files_stage = "" if "DB_DATABASE" in tool.variables else in_files(call, [file]).get("APP_ENV", "")
    tool.stage = files_stage if says_production(files_stage) else stage
    tool.load([file])
    variables = tool.variables
    driver = variables.get("DB_CONNECTION", "")
    if (connection := tool.option("--database")) not in ("", driver):
        return tool.configured(section(read(call, "config/database.php"), connection))
    if url := variables.get("DB_URL") or variables.get("DATABASE_URL"):
        return [at_location(url, call)]
    name = variables.get("DB_DATABASE", "")
    if driver == "sqlite" or name == ":memory:":
        return [in_file("sqlite", name or "database/database.sqlite", call)]
    return [on_server(call, "", variables.get("DB_HOST", ""), name)]


def _apply_phpunit(tool: Tool) -> None:
    """An `env` gives way to the real environment unless it is forced. A `server` doesn't."""
    files = [tool.option("-c", "--configuration"), "phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist"]
    text = read(tool.call, *list(filter(tool.call.kind, files))[:1])
    for tag, attributes in PHPUNIT_SETTING.findall(text):
        setting = dict(ATTRIBUTE.findall(attributes))
        name = setting.get("name")
        if name and (tag == "server" or setting.get("force") == "true" or name not in tool.variables):
            tool.variables[name] = setting.get("value", "")


def _symfony(tool: Tool) -> list[Database]:
    stage = tool.choose_stage("APP_ENV", "dev", *STAGE_OPTIONS)
    local = [] if stage == "test" else [".env.local"]
    tool.load([f".env.{stage}.local", f".env.{stage}", *local, ".env"])
    databases = tool.by_variables()
    if stage == "test" and "dbname_suffix" in read(tool.call, "config/packages/doctrine.yaml"):
        return [database if database.path else database.named(f"{database.name}_test") for database in databases]
    return databases


def _phpunit(tool: Tool) -> list[Database]:
    if tool.call.kind("artisan"):
        return _laravel(tool)
    _apply_phpunit(tool)
    return _symfony(tool) if tool.call.kind("symfony.lock") else tool.by_variables()


# Python.


def _django(tool: Tool) -> list[Database]:
    call = tool.call
    launcher = read(call, "manage.py")
    is_pytest = call.name in ("pytest", "py.test")
    stored = DJANGO_SETTINGS.findall(read(call, *PYTHON_PROJECT) if is_pytest else launcher)
    module = tool.option("--settings", "--ds") or tool.variables.get("DJANGO_SETTINGS_MODULE") or "".join(stored[:1])
    tool.stage = module if says_production(module) else ""
    stem = module.replace(".", "/")
    settings = read(call, f"{stem}.py", f"{stem}/__init__.py", f"{stem.rpartition('/')[0]}/base.py") if module else ""
    tool.load_as(launcher + settings)
    databases = section(settings, "DATABASES")
    alias = tool.option("--database")
    if says_production(alias):
        tool.stage = alias
    return tool.configured(section(databases, alias or "default"), "name")


def _python_tests(tool: Tool) -> list[Database]:
    """pytest loads no dotenv file by itself. The plugin pytest-dotenv does, and so may a conftest.py."""
    project = read(tool.call, *PYTHON_PROJECT)
    if "pytest-dotenv" in project or "env_files" in project:
        named = DOTENV_NAME.findall(project.partition("env_files")[2])[:1]
        tool.load(named or [".env"], overrides=bool(OVERRIDES.search(project)))
    tool.load_as(read(tool.call, *PYTHON_SET_UP))
    is_django = tool.option("--ds") or "DJANGO_SETTINGS_MODULE" in (*tool.variables, *project.replace("=", " ").split())
    return _django(tool) if is_django else tool.by_variables()


def _alembic(tool: Tool) -> list[Database]:
    """env.py has the last word, and most replace the URL of alembic.ini with one from the environment."""
    call = tool.call
    text = read(call, tool.option("-c", "--config") or "alembic.ini")
    folder = Config(call, text, {}, is_code=False).value("script_location").replace("%(here)s", ".")
    code = read(call, f"{folder or 'alembic'}/env.py")
    tool.load_as(code)
    may_replace = not code or any(word in code for word in ("environ", "getenv", "set_main_option", "settings"))
    return (tool.by_variables() if may_replace else []) or tool.configured(text, is_code=False)


# JavaScript.


def _prisma_config(tool: Tool) -> Config:
    """Prisma loads `.env` by itself, unless the project has a prisma.config.ts."""
    schema = tool.option("--schema") or "prisma/schema.prisma"
    code = tool.script(tool.option("--config") or "prisma.config")
    if code:
        tool.load_as(code)
    else:
        folder = schema.rpartition("/")[0] or "."
        tool.load([".env", f"{folder}/.env", "prisma/.env", f"{folder.removesuffix('/prisma')}/.env"])
    source = read(tool.call, schema, "schema.prisma").partition("datasource ")[2].partition("}")[0]
    return Config(tool.call, f"{code}\n{source}", tool.variables)


def _prisma(tool: Tool) -> list[Database]:
    url = _prisma_config(tool).value("directurl", "url")
    return [at_location(url, tool.call)] if url not in ("", COMPUTED) else tool.by_variables()


def _drizzle(tool: Tool) -> list[Database]:
    code = tool.script(tool.option("--config") or "drizzle.config")
    tool.stage = tool.option("--config") if says_production(tool.option("--config")) else ""
    tool.load([".env"])  # drizzle-kit does, before it reads its configuration.
    tool.load_as(code)
    return tool.configured(section(code, "dbCredentials"))


def _typeorm(tool: Tool) -> list[Database]:
    code = tool.script(tool.option("-d", "--dataSource"))
    tool.load_as(code)
    return tool.configured(code)


def _knex_or_sequelize(tool: Tool) -> list[Database]:
    stage = tool.choose_stage("NODE_ENV", "development", "--env")
    usual = ("knexfile",) if tool.call.name == "knex" else ("config/config.json", "config/config", "config/database")
    named = tool.option("--knexfile", "--config")
    code = tool.script(named) if named else tool.script(*usual)
    tool.load_as(code)
    if code and not section(code, stage) and not section(code, "development"):  # One connection serves all.
        return tool.configured(code)
    return tool.by_stage(section(code, stage), section(code, "development"))


def _adonis(tool: Tool) -> list[Database]:
    tool.load(cascade(tool.choose_stage("NODE_ENV", "development")))
    return tool.by_variables()


def _javascript_tests(tool: Tool) -> list[Database]:
    """Jest and Vitest give tests no dotenv file by themselves. Their set-up may, and Prisma's client loads `.env`."""
    call = tool.call
    name = call.name
    stems = [f"{name}.config", f"{name}.setup", f".{name}rc.json", "tests/setup", "test/setup"]
    settings = tool.script(*stems) + section(read(call, "package.json"), name)
    set_up = [word for listed in SET_UP_FILES.findall(settings) for word in RELATIVE_PATH.findall(listed)]
    options = [word for word in call.args if word.startswith(("-", ".env", "dotenv/"))]
    code = "\n".join([settings, tool.script(*set_up[:MOST_SET_UP_FILES]), " ".join(options)])
    if name == "bun" or "next/jest" in code:
        tool.load(cascade(tool.variables.get("NODE_ENV") or "test"))
    tool.load_as(code.replace("--env-file", "dotenv "))
    if call.kind("prisma/schema.prisma") and not tool.script("prisma.config"):
        tool.load([".env"])
    return tool.by_variables()


FINDERS: dict[str, Callable[[Tool], list[Database]]] = {
    "rails rake rspec cucumber": _rails,
    "mix": _ecto,
    "mvn mvnw gradle gradlew": _spring,
    "artisan sail": _laravel,
    "console symfony": _symfony,
    "phpunit pest paratest": _phpunit,
    "manage.py django-admin django": _django,
    "pytest py.test": _python_tests,
    "alembic": _alembic,
    "prisma": _prisma,
    "drizzle-kit": _drizzle,
    "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm": _typeorm,
    "knex sequelize sequelize-cli": _knex_or_sequelize,
    "ace": _adonis,
    "jest vitest mocha ava playwright cypress nyc c8 bun node tsx": _javascript_tests,
    "flask dbmate diesel sqlx goose sea-orm-cli payload": _with_dotenv,
}
