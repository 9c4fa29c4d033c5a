"""Library functions on paths and files."""

from __future__ import annotations

from safeshell.base.holes import NAME, fill, is_known, unknown
from safeshell.base.paths import basename, child, normal, within
from safeshell.known.artefacts import CACHES
from safeshell.languages.model.objects import (
    COMPUTED,
    CONSTANTS,
    NUMBER,
    PRESENT,
    Arguments,
    Foreign,
    Function,
    Handle,
    Yielded,
    items_of,
    joined,
    library,
    mentions,
    part_of,
    text_of,
    truth,
    vague,
)
from safeshell.world.effects import Copy, Delete, Link, MakeDirectory, Move, Permit, Start, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.model.machine import Machine
    from safeshell.languages.model.objects import Value

MISSING = unknown("a file that is not there yet")
MAX_CHANGES = 50  # After these, we no longer work out which files are left.
SKIPPED = CACHES | {".git"}  # A walk lists these, but doesn't enter them.


def located(m: Machine, path: str) -> str:
    """The path as seen from the code's directory, which may have changed since it started."""
    is_relative = path[:1] not in ("", "/") and is_known(fill(path[0], "", NAME))
    return f"{m.cwd}/{path}" if is_relative else path


def home(m: Machine) -> str:
    return m.call.environment().get("HOME", COMPUTED)


def read(m: Machine, word: str) -> str:
    if word in ("0", "-", "/dev/stdin", "php://stdin"):
        return m.call.stdin or ""
    if "://" in word:
        return text_of(m.invoke(Foreign.named("fetch"), Arguments([word])))
    path = located(m, word)
    written = m.notes.get("at " + path)
    if isinstance(written, Copy):
        path = written.source
    elif written and written.mode == "replace":
        return part_of(written.text)
    text = m.call.disk.content(path, "/", skim=not (m.is_risky or m.call.wanted or path.endswith(".json")))
    return MISSING if text is None else text


def change(m: Machine, effect: Write | Copy | Link) -> None:
    """Writing to a path that is wholly unknown is ordinary work."""
    if fill(basename(effect.path), ""):
        m.emit(effect)
        m.notes["at " + effect.path] = None if isinstance(effect, Link) else effect


def opened(m: Machine, word: str, mode: str) -> Handle:
    if word in ("1", "/dev/stdout", "/dev/stderr", "php://stdout"):
        return Handle.of("", m.print)
    content = "" if "w" in mode else read(m, word)
    if set(mode).isdisjoint("wax+"):
        return Handle.of(content, len)
    if "r" in mode and "w" not in mode:
        change(m, Write(located(m, word), None, "edit"))
        return Handle.of(content, len)
    effect = Write(located(m, word), "", "replace" if "w" in mode else "append")
    change(m, effect)

    def add(text: str) -> None:
        effect.text = joined([effect.text or "", text])

    return Handle.of(content, add)


def is_there(m: Machine, word: str) -> bool:
    """Whether the path surely exists. The disk doesn't show yet what this code has removed, or its commands."""
    if not word or not is_known(word + m.cwd) or len(m.effects) > MAX_CHANGES:
        return False
    path = m.call.path(located(m, word))
    m.spend("OPERATIONS", len(m.effects))
    for effect in m.effects:
        if isinstance(effect, Start):
            return False
        if isinstance(effect, Delete | Move):
            gone = effect.source if isinstance(effect, Move) else effect.path
            if not is_known(gone) or within(path, m.call.path(gone)):
                return False
    return bool(m.call.disk.kind(path)) and all(entry.kind for entry in m.call.disk.versions(path))


library("os.getcwd pathlib.cwd process.cwd Deno.cwd Dir.pwd|getwd getcwd cwd")(lambda m, a: m.cwd)
library("pathlib.home os.homedir Dir.home")(lambda m, a: home(m))
library("tempfile.gettempdir os.tmpdir Dir.tmpdir sys_get_temp_dir")(
    lambda m, a: m.call.environment().get("TMPDIR", "/tmp").rstrip("/")
)
library("__file__ __filename __FILE__ $0 import.url|filename", CONSTANTS)(lambda m, a: located(m, m.script or "-"))
library("__dirname __dir__ __DIR__ import.dirname|dir", CONSTANTS)(
    lambda m, a: normal(located(m, m.script or "-") + "/..")
)
library("URL url.URL")(
    lambda m, a: normal(f"/{a.text(1)}/../{a.text(0)}") if a.text(1)[:1] == "/" else a.text(1) + a.text(0)
)
library("os.sep path.sep", CONSTANTS)(lambda m, a: "/")
library(".path|pathname", CONSTANTS)(lambda m, a: a[0])
library(".parents", CONSTANTS)(lambda m, a: [parent(m, Arguments([a.text(0) + "/.." * up])) for up in range(8)])
library(".read_text|read_bytes fs.readFile|readFileSync|createReadStream File.read|binread|readlines|foreach IO.read")(
    lambda m, a: open_file(m, Arguments([a.get(0), "r", *a[1:]]))
)
library("file_get_contents php:file Deno.readTextFile|readTextFileSync Bun.file YAML.load_file read_file")(
    lambda m, a: opened(m, a.text(0), "r")
)


@library(
    "/ os.join path.join|resolve pathlib.Path|PosixPath|PurePath .joinpath File.join Pathname catfile File.catfile"
)
def join(m: Machine, a: Arguments) -> Value:
    if a.name == "/" and any(isinstance(value, int | float) or value == NUMBER for value in a):
        return NUMBER
    path, restarts = m.cwd if a.name == "resolve" else "", m.language == "python" or a.name == "resolve"
    for part in map(part_of, [one for value in a for one in (value if type(value) is list else [value])]):
        path = part if not path or (restarts and part[:1] == "/") else joined([path.rstrip("/"), "/", part])
    return path or "."


@library(
    "os.abspath|realpath|expanduser|expandvars .resolve|absolute|expanduser File.expand_path fs.realpathSync realpath"
)
def absolute(m: Machine, a: Arguments) -> Value:
    path = a.text(0)
    if "expand" in a.name:
        path = home(m) + path[1:] if path[:2] in ("~", "~/") else path.replace("$HOME", home(m))
        path = child(a.text(1), path) if a[1:] and path[:1] != "/" else path
    path = path if a.name.startswith(("expandu", "expandv")) else located(m, path)
    return normal(path) if path[:1] == "/" and is_known(path) else path


@library("os.dirname path.dirname File.dirname dirname")
@library(".parent", CONSTANTS)
def parent(m: Machine, a: Arguments) -> Value:
    path = normal(a.text(0)) if a.text(0)[:1] == "/" else a.text(0)
    if "/" in path:
        return path.rpartition("/")[0] or "/"
    return "." if is_known(path) else vague(path)


@library("os.basename|splitext path.basename|extname File.basename|extname basename .with_suffix|with_name")
@library(".name|stem|suffix", CONSTANTS)
def name_of(m: Machine, a: Arguments) -> Value:
    path = a.text(0)
    name = basename(path)
    suffix = "" if is_known(name) else COMPUTED
    if "." in name[1:]:
        suffix = name[name.rfind(".") :]
    base = path.removesuffix(suffix)
    parts = {"stem": basename(base), "suffix": suffix, "extname": suffix, "splitext": [base, suffix]}
    parts |= {"with_suffix": base + a.text(1), "with_name": path.removesuffix(name) + a.text(1)}
    return parts.get(a.name, name) if fill(path, "") else COMPUTED


@library("os.isdir|isfile .is_dir|is_file|isDirectory|isFile File.directory?|file? is_dir is_file")
def is_kind(m: Machine, a: Arguments) -> Value:
    kind = is_known(a.text(0)) and m.call.kind(located(m, a.text(0)))
    if kind and kind != ("dir" if "dir" in a.name.lower() else "file"):
        return False
    return exists(m, a)


@library("os.exists|lexists .exists fs.existsSync|pathExists|pathExistsSync File.exist?|exists? Dir.exist? file_exists")
def exists(m: Machine, a: Arguments) -> Value:
    """What is missing now may have been made by then, so the answer is never a plain no."""
    return is_there(m, a.text(0)) or NUMBER


@library("os.stat|lstat .stat|lstat fs.access|accessSync|stat|statSync|lstatSync Deno.stat|statSync")
def status(m: Machine, a: Arguments) -> Value:
    if any(map(m.is_callable, a[1:])):
        m.call_back(a, None if is_there(m, a.text(0)) else COMPUTED, COMPUTED)
    return PRESENT if is_there(m, a.text(0)) else COMPUTED


@library("contextlib.chdir")
def within_directory(m: Machine, a: Arguments) -> Value:
    manager = Yielded([None])
    manager.cwd = located(m, a.text(0))
    return manager


@library("os.chdir process.chdir Dir.chdir FileUtils.cd Deno.chdir chdir")
def chdir(m: Machine, a: Arguments) -> Value:
    before, m.cwd = m.cwd, located(m, a.text(0))
    if isinstance(a.get(1), Function):
        m.call_back(a, m.cwd)
        m.cwd = before


@library("""tempfile.mkdtemp|TemporaryDirectory|mkstemp|mktemp|NamedTemporaryFile fs.mkdtemp|mkdtempSync
    Dir.mktmpdir tempdir tempnam Deno.makeTempDir""")
def temporary(m: Machine, a: Arguments) -> Value:
    folder = a.text(-1, "dir") or m.call.environment().get("TMPDIR", "/tmp")
    path = (a.text(0) if m.language == "javascript" and a else child(folder, "tmp")) + f"XXXXXX{m.steps}"
    is_file = a.name in ("mkstemp", "mktemp", "NamedTemporaryFile", "tempnam")
    m.emit(Write(located(m, path), "") if is_file else MakeDirectory(located(m, path)))
    m.call_back(a, *([None, path] if m.language == "javascript" else [path]))
    if a.name == "TemporaryDirectory":
        return {"name": path, "__enter__": Function([], ("const", path), m.scopes)}
    return {"mkstemp": [NUMBER, path], "NamedTemporaryFile": {"name": path}}.get(a.name, path)


@library("os.mkdir|makedirs .mkdir fs.mkdir|mkdirSync|ensureDirSync FileUtils.mkdir_p Dir.mkdir mkdir")
def make_directory(m: Machine, a: Arguments) -> Value:
    if is_known(a.text(0)):
        m.emit(MakeDirectory(located(m, a.text(0))))
    m.call_back(a, None)


@library("os.listdir|scandir .iterdir fs.readdir|readdirSync Dir.children|entries|each_child scandir opendir")
def listing(m: Machine, a: Arguments) -> Value:
    folder = a.text(0) or "."
    entries = sorted(m.call.disk.entries(m.call.path(located(m, folder)))) if is_known(folder) else [COMPUTED]
    is_whole = a.name in ("iterdir", "scandir") and m.language == "python"
    found = [child(folder, name) if is_whole else name for name in entries]
    if a.get(-1, "withFileTypes"):
        return [{"name": name} for name in found]
    if a.name == "each_child":
        m.loop(found, lambda name: m.invoke(a.get(1), Arguments([name])))
    elif a.name == "readdir":
        m.call_back(a, None, found)
    return found


@library("glob glob.glob|iglob|sync|globSync fs.globSync .glob|rglob Dir.glob")
def matching(m: Machine, a: Arguments) -> Value:
    is_method = m.language == "python" and isinstance(a.get(1), str)
    pattern = a.text(0)
    if is_method:
        pattern = child(pattern, f"**/{a.text(1)}" if a.name == "rglob" else a.text(1))
    elif m.language == "perl" and pattern[:1] == "~":
        pattern = home(m) + pattern[1:]
    if not is_known(pattern + m.cwd) or ("**" in pattern and not m.is_risky):
        return [pattern.replace("*", COMPUTED)]
    folder, slash, name = (pattern + "/*" if pattern.endswith("**") else pattern).rpartition("/")
    dots = ("", ".") if is_method and name[:1] == "*" else ("",)  # pathlib's star matches hidden names too.
    found = [word for dot in dots for word in m.call.disk.glob(folder + slash + dot + name, m.cwd)]
    if a and isinstance(a[-1], Function):
        return m.loop(found, lambda word: m.invoke(a[-1], Arguments([word])))
    return found


@library("os.walk .walk perl:find perl:finddepth Find.find")
def walk(m: Machine, a: Arguments) -> Value:
    roots, found = a.words(), []
    for root in roots if m.is_risky and is_known(text_of(roots)) else ():
        entries = m.call.disk.entries(m.call.path(located(m, root)))
        folders = [name for name, kind in entries.items() if kind == "dir"]
        found.append([root, folders, [name for name, kind in entries.items() if kind != "dir"]])
        roots += [child(root, name) for name in folders if name not in SKIPPED]
    found = found or [[child(root, COMPUTED), [COMPUTED], [COMPUTED]] for root in roots]
    if a.name == "walk":
        return found
    paths = [child(text_of(root), name) for root, folders, files in found for name in (*folders, *files)]
    visit = a.get(0 if m.language == "perl" else -1) or a.get(len(a) - 1)
    return m.loop(paths, lambda path: m.invoke(visit, Arguments([path])))


@library("""os.remove|unlink .unlink|rmtree pathlib.unlink shutil.rmtree unlink rmtree remove_tree
    File.delete|unlink|rmtree|remove_tree
    fs.unlink|unlinkSync|rm|rmSync|rmdir|rmdirSync|remove|removeSync|emptyDir|emptyDirSync Deno.remove|removeSync
    rimraf rimraf.sync|rimraf|rimrafSync del.deleteAsync|deleteSync shelljs.rm rm_rf rm_r distutils.remove_tree
    FileUtils.rm|rm_f|rm_r|rm_rf|rmtree|remove|remove_dir|remove_entry|remove_entry_secure""")
def delete(m: Machine, a: Arguments) -> Value:
    takes_one = m.language in ("python", "php") or a.name.startswith("remove_")
    words = [a.text(0, "path")] if takes_one and m.language != "perl" else a.words() or [m.variable("$_", "")]
    is_tree = mentions(a.dotted, "tree rm_r rimraf remove_ emptyDir del.")
    is_tree = is_tree or "-rf" in words or (m.language == "javascript" and a.name.startswith("remove"))
    recursive = is_tree or truth(a.get(-1, "recursive")) is not False
    if recursive or "rmdir" not in a.name:
        for word in map(text_of, words):
            m.emit(Delete(located(m, word), recursive, force=recursive), word)
    m.call_back(a, None)
    return NUMBER


@library("""open io.open codecs.open gzip.open .open fopen File File.open fs.open|openSync|createWriteStream os.open
    zipfile.ZipFile tarfile.open|TarFile bz2.open|BZ2File lzma.open gzip.GzipFile io.FileIO aiofiles.open h5py.File""")
def open_file(m: Machine, a: Arguments) -> Value:
    mode = a.get(1, "mode flags", "r")
    if isinstance(a.get(0), Foreign) and a.name == "open" and ("." in a[0].name or (a[1:] and len(text_of(mode)) != 1)):
        return NotImplemented  # the method of something other than a path
    if not isinstance(mode, str) or not is_known(mode):
        mode = "w" if "O_TRUNC" in getattr(mode, "name", "") else "r"
    mode = "w" if a.name == "createWriteStream" and mode != "a" else mode.partition(":")[0]
    handle = opened(m, a.text(0, "file filename"), mode if len(mode) < 4 else "r")
    if a and isinstance(a[-1], Function):
        m.call_back(a, *[None, handle] if m.language == "javascript" else [handle])
    return handle


@library(""".write_text|write_bytes fs.writeFile|writeFileSync|appendFile|appendFileSync
    fs.outputFile|outputFileSync|writeJson|writeJsonSync|outputJson|outputJsonSync
    File.write|binwrite IO.write file_put_contents Bun.write Deno.writeTextFile|writeTextFileSync""")
def write_file(m: Machine, a: Arguments) -> Value:
    flags = getattr(a.get(2), "name", "") + a.text(-1, "flag mode")
    appends = "append" in a.name or "APPEND" in flags or flags[:1] == "a" or "x" in flags
    opened(m, a.text(0), "a" if appends else "w").sink(a.text(1))
    m.call_back(a, None)


@library("logging.basicConfig|FileHandler shelve.open dbm.open")
def open_store(m: Machine, a: Arguments) -> Value:
    """These add to their file, unless told to start anew."""
    path = a.text(0, "filename")
    if path and a.text(1, "filemode mode flag")[:1] in ("w", "n"):
        change(m, Write(located(m, path)))
    return NotImplemented


@library(""".to_csv|to_json|to_parquet|to_excel|to_pickle|to_html|to_markdown|write_csv|write_parquet|savefig|save
    .toFile|download_file|download_to_filename numpy.savetxt cv2.imwrite joblib.dump xml.write lxml.write
    xlsx.writeFile""")
def save(m: Machine, a: Arguments) -> Value:
    """Libraries that replace the file that they are given."""
    paths = [value for value in a if type(value) is str]
    if a.dotted == a.name and a and type(a[0]) is str:  # a method, whose object is no path
        del paths[0]
    path = a.get(
        -1, "path_or_buf path fname filename Filename", paths[-1 if a.name == "download_file" else 0] if paths else None
    )
    if isinstance(path, str) and a.text(-1, "mode")[:1] not in ("a", "x"):
        change(m, Write(located(m, path)))
    return NotImplemented


@library("os.truncate fs.truncate|truncateSync File.truncate truncate")
def truncate(m: Machine, a: Arguments) -> Value:
    return None if isinstance(a.get(0), Handle) else opened(m, a.text(0), "w")


@library("""os.rename|replace|renames|symlink .rename shutil.move|copy|copy2|copyfile|copytree rename move copy symlink
    fs.rename|renameSync|move|moveSync|copy|copySync|copyFile|copyFileSync|cp|cpSync|symlinkSync File.rename|copy|move
    FileUtils.mv|move|cp|cp_r|copy Deno.rename|copyFile""")
def place(m: Machine, a: Arguments) -> Value:
    target = located(m, a.text(1, "dst"))
    enters = (a.name in ("move", "mv", "copy", "copy2") or m.language == "ruby") and m.call.kind(target) == "dir"
    spares = a.get(-1, "force overwrite") is False or "EXCL" in getattr(a.get(2), "name", "")
    for source in filter(None, map(text_of, items_of(a.get(0, "src")))):
        path = child(target, basename(source)) if enters else target
        if not isinstance(a.get(1, "dst"), str) or (spares and m.language == "javascript" and m.call.kind(path)):
            continue
        if "link" in a.name:
            change(m, Link(source, path))
        elif a.name.startswith(("cp", "copy")):
            change(m, Copy(located(m, source), path))
        elif is_known(source + path):
            m.emit(Move(located(m, source), path))
        else:
            change(m, Move(located(m, source), path))
    m.call_back(a, None)
    return target or COMPUTED


@library("os.chmod .chmod fs.chmod|chmodSync chmod File.chmod FileUtils.chmod|chmod_R")
def chmod(m: Machine, a: Arguments) -> Value:
    mode, paths = (a.get(0), a[1:]) if m.language in ("perl", "ruby") else (a.get(1, "mode"), a[:1])
    for word in Arguments(paths).words():
        m.emit(Permit(located(m, word), f"{mode & 0o7777:o}" if isinstance(mode, int) else "u+x", a.name == "chmod_R"))
