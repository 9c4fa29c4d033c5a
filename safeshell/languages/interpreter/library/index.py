"""Which module of the library to load for a name. Finding that out by itself would mean loading them all.

A word is the start of a name (`shutil`, `print`), its end (`.unlink`), or all of it (`os.replace`), whichever loads
the least in vain. A test checks that every model can be reached through them.
"""

WORDS = {
    "callbacks": """array_map dataclasses filter functools grep itertools map op-decorate setInterval setTimeout super
        .apply .bind .call .collect .each .each_line .each_value .enter_async_context .enter_context .enterContext
        .every .filter .find .flat_map .flatMap .forEach .imap .imap_unordered .map .map_async .reject .select .some
        .starmap .then .unlink""",
    "cloud": """@aws-sdk @azure @google-cloud @kubernetes aioboto3 aws-sdk azure boto3 botocore firebase-admin
        firebase_admin google kubernetes minio""",
    "command_line": "argparse",
    "commands": """$ ` asyncio bun child_process escapeshellarg exec execa Kernel Open3 passthru popen proc_open pty
        shell_exec shellescape shelljs.exec Shellwords shlex.split spawn subprocess.call subprocess.run system zx .$
        .check_call .check_output .execl .execlp .execv .execvp .getoutput .getstatusoutput .popen .Popen .quote .spawn
        .spawnSync .system""",
    "comparisons": "< <= == === > >= eq op-in op-is .has .include? .includes .key?",
    "containers": """Array collections enumerate frozenset iter lines list op-new Promise range readdir reversed Set set
        shlex.join sort sorted sum tuple zip .choice .closing .concat .debug .find .findIndex .findLast .flat .freeze
        .hasOwnProperty .issubset .lastIndexOf .lines .list2cmdline .pformat .promisify .readlines .sample .to_a
        .toReversed .toSorted .uniq""",
    "databases": """better-sqlite3 duckdb mongodb mongoose psycopg psycopg2 pymongo sqlalchemy sqlite SQLite3 sqlite3
        asyncpg mysql mysql2 MySQLdb pg pymssql pymysql
        .$executeRaw .$executeRawUnsafe .$queryRaw .$queryRawUnsafe .delete .delete_many .deleteMany .do .drop_all
        .drop_collection .drop_database .dropDatabase .exec .exec_driver_sql .execute .execute_batch .executemany
        .executescript .flushall .flushAll .flushDb .flushdb .prepare .query .raw .run .sql .unsafe""",
    "encodings": """atob Base64 base64 base64_decode base64_encode binascii btoa Buffer bytes codecs.decode
        codecs.encode csv decode_base64 dotenv.parse encode_base64 encodeURIComponent marshal MIME re.split reverse
        tomllib URLSearchParams yaml YAML.load zlib .compress .decompress .findall .finditer .inspect .quote
        .urlencode""",
    "evaluating": "builtins compile eval exec Function globals instance_eval runpy vm",
    "files": """aiofiles Bun.write bz2 File file_get_contents file_put_contents fopen h5py IO.read IO.write lzma open
        highlight_file readfile show_source
        read_file tarfile zipfile .appendFile .appendFileSync .createWriteStream .FileIO .GzipFile .load_file .open
        .openSync .outputFile .outputFileSync .outputJson .outputJsonSync .read_bytes .read_text .readFile .readFileSync
        .readTextFile .readTextFileSync .write_bytes .write_text .writeFile .writeFileSync .writeJson .writeJsonSync
        .writeTextFile .writeTextFileSync""",
    "formats": "% sprintf .format",
    "json_data": "decode_json encode_json JSON json json_decode json_encode",
    "listings": """Dir.entries file_exists find Find finddepth glob is_dir is_file opendir scandir .access .accessSync
        .children .directory? .each_child .exist? .exists .exists? .existsSync .file? .glob .globSync .is_dir .is_file
        .isdir .isDirectory .isfile .isFile .iterdir .lexists .listdir .lstat .lstatSync .pathExists .pathExistsSync
        .readdir .readdirSync .rglob .scandir .stat .statSync .walk""",
    "loading": "__import__ import importlib op-default op-import-all op-import-from require sys.path",
    "mappings": """array_keys dict getattr keys structuredClone values .copy .deepcopy .dup .entries .fetch .fromEntries
        .get .items .keys .values""",
    "mutations": """<< [:]= op-del push setattr shift .add .append .assign .clear .discard .extend .insert .merge! .pop
        .push .remove .reverse .setdefault .shift .sort .unshift .update""",
    "network": """aiohttp axios Faraday fetch fsockopen get got http HTTP HTTParty https httpx IO ky LWP Net net
        requests RestClient socket superagent TCPSocket URI urllib urllib2 urllib3 .connect""",
    "operators": """%= * *= + += - -= /= bool Boolean count crypto Date defined empty float hash int isinstance isset
        len length Number op-concat op-not op-number parseInt scalar strlen time type uuid .count .digest .empty?
        .getpid .getTime .hexdigest .index .indexOf .isdigit .isoformat .length .nil? .ok .pid .randint .returncode
        .rfind .size .status .status_code .statusCode .strftime .timestamp .to_i .toISOString""",
    "path_parts": """basename os.dirname os.split path realpath sys_get_temp_dir URL url .absolute .abspath .basename
        .expand_path .expanduser .expandvars .extname .gettempdir .name .normpath .parents .parts .path .pathname
        .relative .relpath
        .realpath .realpathSync .relative_to .resolve .splitext .stem .suffix .tmpdir .which .with_name .with_suffix""",
    "paths": """$0 / __DIR__ __dir__ __dirname __FILE__ __file__ __filename catfile cwd dirname File.join getcwd os.join
        Pathname .catfile .cwd .dir .dirname .filename .getcwd .getwd .home .homedir .joinpath .parent .Path .PosixPath
        .PurePath .pwd .sep .url""",
    "patterns": "=~ fnmatch op-substitute re.sub .compile .fullmatch .match .match? .search .test",
    "process": """$_ENV $ARGV $argv $ENV $stderr $stdin $stdout __name__ abort ARGF ARGV click console Deno.exit
        Deno.get die ENV ENVIRON exit fileinput getenv gets input p pp print_r process.exit quit records rich STDERR
        STDIN STDOUT sys.exit var_dump warn ._exit .args .argv .BytesIO .env .environ .error .execPath .executable
        .getenv .info .pp .pprint .stderr .stdin .stdout .StringIO .warning""",
    "replacing": ".gsub .replace .replaceAll .sub",
    "selections": "all any max min next op-and op-or op-set-difference .difference .fromkeys .intersection .union",
    "signals": "os.kill os.killpg posix_kill Process.kill process.kill",
    "slices": ".at .slice",
    "stores": """cv2 dbm file File.foreach File.readlines joblib lxml numpy shelve truncate xlsx xml .basicConfig
        .config .createReadStream .dotenv_values .download_file .download_to_filename .file .FileHandler .load_dotenv
        .save .savefig .to_csv .to_excel .to_html .to_json .to_markdown .to_parquet .to_pickle .toFile .truncate
        .truncateSync .write_csv .write_parquet""",
    "streams": """echo fpassthru
        fputs fwrite print printf puts say stream_get_contents .end .pipe .print .puts .read .send
        .sendall .sendto .text .write .writelines .writeSync""",
    "text": """chr explode implode join op-formatted repr split str String substr textwrap trim URI .as_posix .chomp
        .decode .downcase .encode .end_with? .endsWith .endswith .fsdecode .fspath .join .lower .lstrip .partition
        .removeprefix .removesuffix .rpartition .rsplit .rstrip .split .splitlines .start_with? .startsWith .startswith
        .strip .substring .to_s .to_str .toLowerCase .toString .toUpperCase .trim .upper""",
    "tree_changes": """chdir chmod copy del Deno.remove distutils File.copy File.delete FileUtils fs.copy fs.remove
        mkdir move os.remove os.replace remove_tree rename rimraf rm_r rm_rf rmtree shutil symlink tempdir tempnam
        unlink .chdir .chmod .chmodSync .copyFile .copyFileSync .copySync .cp .cpSync .emptyDir .emptyDirSync
        .ensureDirSync .makedirs .makeTempDir .mkdir .mkdirSync .mkdtemp .mkdtempSync .mkstemp .mktemp .mktmpdir .move
        .moveSync .NamedTemporaryFile .remove_tree .removeSync .rename .renames .renameSync .rm .rmdir .rmdirSync
        .rmSync .rmtree .symlink .symlinkSync .TemporaryDirectory .unlink .unlinkSync""",
}
# Searching these is quicker than splitting them.
_SPACED = {module: f" {text} ".replace("\n", " ") for module, text in WORDS.items()}


def modules_for(words: set[str]) -> list[str]:
    spaced = [f" {word} " for word in words]
    return [module for module, text in _SPACED.items() for word in spaced if word in text]
