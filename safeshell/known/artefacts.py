"""What a name says about a file that tools make, and so can make again."""

# Wherever these stand, a tool made them.
CACHES = frozenset(
    """node_modules bower_components jspm_packages __pycache__ .venv venv .virtualenv site-packages .tox .nox .eggs
    .pytest_cache .mypy_cache .ruff_cache .hypothesis .pyre .pytype .cache .parcel-cache .turbo .next .nuxt .output
    .svelte-kit .astro .angular .vite .expo .docusaurus .gradle .terraform .dart_tool .stack-work .zig-cache .nyc_output
    .sass-cache .pnpm-store .serverless .vscode-test .benchmarks __pypackages__ cmakefiles deriveddata htmlcov
    dist-newstyle storybook-static playwright-report test-results autom4te.cache .ds_store thumbs.db .coverage
    coverage.xml coverage.out .eslintcache .stylelintcache nohup.out a.out cmakecache.txt""".split()
)
# These are outputs by custom, but a source tree may use the same names.
BUILD_OUTPUTS = frozenset("dist build _build .build target out obj coverage _site zig-out pods cache".split())
LEFTOVERS = frozenset("tmp temp .tmp log logs".split())
OUTPUTS = BUILD_OUTPUTS | LEFTOVERS
# These are outputs only where git is told to ignore them.
IGNORED_OUTPUTS = frozenset("bin vendor deps env generated gen public site lib release debug reports artifacts".split())
GENERATED_ENDS = tuple(
    """.pyc .pyo .o .obj .a .so .dylib .class .log .tmp .swp .swo .tsbuildinfo .egg-info .dist-info .gcda .gcno .prof
    .pprof .pid .test .whl .vsix .rej .orig .aux .toc .cache""".split()
)
LOCKFILES = frozenset(
    """package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock poetry.lock uv.lock
    pipfile.lock pdm.lock cargo.lock gemfile.lock composer.lock go.sum mix.lock pubspec.lock podfile.lock flake.lock
    packages.lock.json package.resolved gradle.lockfile .terraform.lock.hcl""".split()
)


def is_compiled(name: str) -> bool:
    """Whether nobody could have edited a file of this name, so that git need not be asked."""
    return name.endswith((".pyc", ".pyo", ".o", ".class")) or name in ("__pycache__", ".DS_Store")


def is_tool_folder(name: str) -> bool:
    """Whether all in a folder of this name is a tool's work, even what looks like a key or a database."""
    name = name.lower()
    return name in CACHES or name.startswith(("cmake-build-", ".venv"))


def is_generated(name: str) -> bool:
    """Whether a file or folder of this name is a tool's work wherever it stands, unless there is other evidence."""
    return is_tool_folder(name) or name.lower().endswith(GENERATED_ENDS) or name.lower().startswith(".coverage.")
