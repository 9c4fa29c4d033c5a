"""The tools, a row for each subcommand that empties a folder. `Emptier` says how a row is read."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.databases.suites import run_of_tests
from safeshell.programs.emptying.emptier import Emptier, Invocation
from safeshell.programs.outputs import replaced_by_option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

ROWS: dict[str, list[Emptier]] = {}
# What a site's last build left beside its index.html.
SITE = """*.html *.js *.mjs *.css *.map *.svg *.ico *.png *.xml *.xml.gz *.webmanifest manifest.json robots.txt
    .nojekyll .vite _astro assets css fonts img js search"""


def describe(call: Call) -> Effects:
    yield from run_of_tests(call)
    runs = [run for tool in ROWS[call.name] if (run := Invocation(call, tool)).has_verb()]
    for run in runs:
        yield from run.effects()
    if runs:
        yield from replaced_by_option(call)
    if not runs or call.name in ("nyc", "c8"):  # These two also run a command.
        from safeshell.programs.unrecognised import guess  # lazy

        yield from guess(call, ())


def row(names: str, tool: Emptier) -> None:
    for name in names.split():
        ROWS.setdefault(name, []).append(tool)
    program(names, style="raw")(describe)


# fmt: off
# Bundlers.
row("vite", Emptier(
    "build", "--outDir build.outDir", when="inside the root", switch="--emptyOutDir build.emptyOutDir", root="#1 root",
    files="vite.config.*", config="-c|--config", spares=".git", makes=SITE, marker="assets",
    options="""-m|--mode|--base|--target|--assetsDir|--assetsInlineLimit|-l|--logLevel|--configLoader=
        --ssr=? --minify=? --sourcemap=? --manifest=? --ssrManifest=? --debug=?"""))
row("astro", Emptier(
    "build", "--outDir outDir", root="--root", files="astro.config.*", config="--config", makes=SITE,
    marker="index.html"))
row("tsup tsup-node", Emptier(
    "", "-d|--out-dir|--outDir outDir", when="if switched on", switch="--clean clean",
    files="tsup.config.* tsup.config.json", config="--config", spares=".*"))
row("tsdown", Emptier(
    "", "-d|--out-dir|--outDir outDir", switch="--clean clean", files="tsdown.config.*", config="-c|--config",
    refuses_cwd=True))
row("webpack webpack-cli rspack", Emptier(
    "", "-o|--output-path output.path", when="if switched on", switch="--output-clean output.clean",
    files="webpack.config.* rspack.config.*", config="-c|--config", makes="*.js *.js.* *.css *.map *.html"))
row("next", Emptier("build", "distDir", switch="cleanDistDir", files="next.config.*", makes="*", marker="BUILD_ID"))
row("ng", Emptier(
    "build", "--output-path projects.*.architect.build.options.outputPath", files="angular.json",
    switch="--delete-output-path projects.*.architect.build.options.deleteOutputPath",
    makes=SITE + " browser server prerendered-routes.json *.txt", marker="3rdpartylicenses.txt"))
row("react-scripts", Emptier("build", "$BUILD_PATH", makes=SITE + " static *.json", marker="asset-manifest.json"))
row("vue-cli-service", Emptier(
    "build", "--dest outputDir", switch="--clean", files="vue.config.*", makes=SITE, marker="index.html"))

# Test runners. pytest has a description of its own.
row("playwright", Emptier(
    "test", "--output outputDir", unless="--list", files="playwright.config.*", config="-c|--config",
    makes=".last-run.json *-*", marker=".last-run.json"))
row("playwright", Emptier(
    "test", "$PLAYWRIGHT_HTML_OUTPUT_DIR reporter.outputFolder", files="playwright.config.*", config="-c|--config",
    makes="index.html data trace", marker="index.html"))
row("vitest", Emptier(
    "", "--coverage.reportsDirectory coverage.reportsDirectory", when="if switched on",
    switch="--coverage.clean coverage.clean --coverage|--coverage.enabled coverage.enabled",
    files="vitest.config.* vite.config.*", config="-c|--config", refuses_cwd=True,
    makes=SITE + " lcov* coverage-*.json"))
row("nyc", Emptier(
    "", "-t|--temp-dir|--temp-directory temp-dir tempDir", switch="--clean clean", files=".nycrc.json .nycrc.yml",
    other_verbs="report merge instrument check-coverage", makes="*.json processinfo", marker="processinfo"))
row("c8", Emptier(
    "", "--temp-directory", switch="--clean", other_verbs="report check-coverage", makes="coverage-*.json"))

# Documentation and sites.
row("typedoc", Emptier(
    "", "--out|--html out typedocOptions.out", default="docs", switch="--cleanOutputDir cleanOutputDir",
    unless="--json --emit --showConfig", files="typedoc.json typedoc.jsonc typedoc.config.* tsconfig.json",
    config="--options", marker="assets/navigation.js",
    makes=SITE + " classes documents enums functions interfaces media modules types variables"))
row("sphinx-build", Emptier("clean", "#2", when="if switched on", switch="-M", refuses_cwd=True))
for verb in ("build", "gh-deploy"):
    row("mkdocs", Emptier(
        verb, "-d|--site-dir site_dir", unless="--dirty", files="mkdocs.yml mkdocs.yaml", config="-f|--config-file",
        spares=".*", makes="*", marker="sitemap.xml.gz", refuses_cwd=True))
row("hugo", Emptier(
    "", "-d|--destination publishDir", when="if switched on", switch="--cleanDestinationDir cleanDestinationDir",
    root="-s|--source", files="hugo.toml hugo.yaml hugo.json config.toml config.yaml", config="--config",
    spares=".git*", makes="*", marker="sitemap.xml"))
for verb in ("build", "b", "serve", "clean"):
    row("jekyll", Emptier(
        verb, "-d|--destination destination", files="_config.yml", spares=".git .svn", makes=SITE, marker="index.html",
        refuses_cwd=True))
for verb in ("build", "clean"):
    row("mdbook", Emptier(
        verb, "-d|--dest-dir build.build-dir", files="book.toml", makes="*", marker="print.html"))
row("zola", Emptier("build", "-o|--output-dir", when="if switched on", switch="-f|--force"))
row("docusaurus", Emptier("build", "--out-dir", makes="*", marker="404.html"))
row("vitepress", Emptier("build", "--outDir", makes="*", marker="hashmap.json"))
row("storybook", Emptier("build", "-o|--output-dir", makes="*", marker="iframe.html"))

# Generators of API clients.
row("openapi-ts", Emptier(
    "", "-o|--output output.path output", switch="output.clean", unless="--dry-run", files="openapi-ts.config.*",
    config="-f|--file", signs=True))
row("orval", Emptier(
    "", "-o|--output output.target output.schemas", names_file=True, when="if switched on",
    switch="--clean output.clean", files="orval.config.*", config="-c|--config", signs=True))
row("kubb", Emptier(
    "", "output.path", when="if switched on", switch="output.clean", files="kubb.config.*", config="-c|--config",
    signs=True))
row("swagger-typescript-api", Emptier("", "-o|--output", when="if switched on", switch="--clean-output", signs=True))
row("kiota", Emptier(
    "generate", "-o|--output", when="if switched on", switch="--clean-output|--co", makes="kiota-lock.json .kiota.log",
    signs=True))
row("buf", Emptier(
    "generate", "plugins.out", when="if switched on", switch="--clean clean", files="buf.gen.yaml", config="--template",
    root="-o|--output", signs=True))

# Scaffolders.
row("create-vite create-vue create-rsbuild", Emptier(
    "", "-d|--dir #1", when="if switched on", switch="--overwrite|--force|--override", options="-t|--template=",
    spares=".git"))
row("vue", Emptier("create", "#1", when="if switched on", switch="-f|--force", options="-p|--preset|-m|-r|-i="))
row("laravel", Emptier("new", "#1", when="if switched on", switch="-f|--force", refuses_cwd=True))
# fmt: on
