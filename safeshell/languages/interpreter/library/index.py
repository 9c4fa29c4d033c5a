"""Which module of the library to load for a name. Finding that out by itself would mean loading them all.

A word is the start of a name (`shutil`, `print`), its end (`.unlink`), or all of it (`os.replace`), whichever loads
the least in vain. A test checks that every model can be reached through them.
"""

WORDS = {
    "callbacks": """array_map dataclasses filter functools grep itertools map op-decorate setInterval setTimeout super
        .apply .bind .call .collect .each .each_line .each_value .enter_async_context .enter_context .enterContext
        .every .filter .flat_map .flatMap .forEach .imap .imap_unordered .map .map_async .reject .select .some .starmap
        .then .unlink""",
    "cloud": """@aws-sdk @azure @google-cloud @kubernetes aioboto3 aws-sdk azure boto3 botocore firebase-admin
        firebase_admin google kubernetes minio""",
    "command_line": "argparse",
    "commands": """$ ` asyncio bun child_process escapeshellarg exec execa Kernel Open3 passthru popen proc_open pty
        shell_exec shellescape shelljs.exec Shellwords shlex.split spawn subprocess.call subprocess.run system zx .$
        .check_call .check_output .execl .execlp .execv .execvp .getoutput .getstatusoutput .popen .Popen .quote .spawn
        .spawnSync .system""",
    "containers": """all any Array array_keys collections dict enumerate frozenset getattr iter keys lines list max min
        op-generator op-new Promise range readdir reversed Set set shlex.join sort sorted structuredClone sum tuple
        values zip .at .choice .closing .concat .copy .debug .deepcopy .difference .dup .entries .fetch .find .findIndex
        .findLast .flat .freeze .fromEntries .get .hasOwnProperty .intersection .issubset .items .keys .lastIndexOf
        .lines .list2cmdline .pformat .promisify .readlines .sample .slice .to_a .toReversed .toSorted .union .uniq
        .values""",
    "databases": """better-sqlite3 duckdb mongodb mongoose psycopg psycopg2 pymongo sqlalchemy sqlite SQLite3 sqlite3
        .$executeRaw .$executeRawUnsafe .$queryRaw .$queryRawUnsafe .delete .delete_many .deleteMany .do .drop_all
        .drop_collection .drop_database .dropDatabase .exec .exec_driver_sql .execute .execute_batch .executemany
        .executescript .flushall .flushAll .flushDb .flushdb .prepare .query .raw .run .sql .unsafe""",
    "encodings": """atob base64 Base64 base64_decode base64_encode binascii btoa Buffer bytes codecs.decode
        codecs.encode csv decode_base64 dotenv.parse encode_base64 encodeURIComponent marshal MIME next re.split reverse
        tomllib URLSearchParams yaml YAML.load zlib .compress .decompress .findall .finditer .inspect .quote
        .urlencode""",
    "files": """aiofiles Bun.write bz2 cv2 dbm File file file_get_contents file_put_contents fopen h5py IO.read IO.write
        joblib lxml lzma numpy open read_file shelve tarfile truncate xlsx xml zipfile .appendFile .appendFileSync
        .basicConfig .config .createReadStream .createWriteStream .dotenv_values .download_file .download_to_filename
        .file .FileHandler .FileIO .GzipFile .load_file .open .openSync .outputFile .outputFileSync .outputJson
        .outputJsonSync .read_bytes .read_text .readFile .readFileSync .readTextFile .readTextFileSync .save .savefig
        .to_csv .to_excel .to_html .to_json .to_markdown .to_parquet .to_pickle .toFile .truncate .truncateSync
        .write_bytes .write_csv .write_parquet .write_text .writeFile .writeFileSync .writeJson .writeJsonSync
        .writeTextFile .writeTextFileSync""",
    "json_data": "decode_json encode_json JSON json json_decode json_encode",
    "listings": """Dir.entries file_exists find Find finddepth glob is_dir is_file opendir scandir .access .accessSync
        .children .directory? .each_child .exist? .exists .exists? .existsSync .file? .glob .globSync .is_dir .is_file
        .isdir .isDirectory .isfile .isFile .iterdir .lexists .listdir .lstat .lstatSync .pathExists .pathExistsSync
        .readdir .readdirSync .rglob .scandir .stat .statSync .walk""",
    "loading": """__import__ builtins compile eval exec Function globals import importlib instance_eval op-import-all
        require runpy vm""",
    "mutations": """<< [:]= op-del push setattr shift .add .append .assign .clear .discard .extend .insert .merge! .pop
        .push .remove .reverse .setdefault .shift .sort .unshift .update""",
    "network": """aiohttp axios Faraday fetch fsockopen get got http HTTP HTTParty https httpx IO ky LWP Net net
        requests RestClient socket superagent TCPSocket URI urllib urllib2 urllib3 .connect""",
    "operators": """%= * *= + += - -= /= < <= == === > >= bool Boolean count crypto Date defined empty eq float hash int
        isinstance isset len length Number op-concat op-in op-is op-not op-number parseInt scalar strlen time type uuid
        .count .digest .empty? .getpid .getTime .has .hexdigest .include? .includes .index .indexOf .isdigit .isoformat
        .key? .length .nil? .ok .pid .randint .returncode .rfind .size .status .status_code .statusCode .strftime
        .timestamp .to_i .toISOString""",
    "paths": """$0 / __dir__ __DIR__ __dirname __file__ __FILE__ __filename basename catfile cwd dirname File.join
        getcwd os.join path Pathname realpath sys_get_temp_dir url URL .absolute .abspath .basename .catfile .cwd .dir
        .dirname .expand_path .expanduser .expandvars .extname .filename .getcwd .gettempdir .getwd .home .homedir
        .joinpath .name .normpath .parent .parents .Path .path .pathname .PosixPath .PurePath .pwd .realpath
        .realpathSync .resolve .sep .splitext .stem .suffix .tmpdir .url .with_name .with_suffix""",
    "patterns": """% =~ fnmatch op-substitute re.sub sprintf .compile .format .fullmatch .match .match? .search
        .test""",
    "process": """$_ENV $ARGV $argv $ENV $stderr $stdin $stdout __name__ abort ARGF ARGV click console Deno.exit
        Deno.get die echo ENV ENVIRON exit fileinput fputs fwrite getenv gets input p pp print print_r printf
        process.exit puts quit records rich say STDERR STDIN STDOUT stream_get_contents sys.exit var_dump warn ._exit
        .args .argv .BytesIO .end .env .environ .error .execPath .executable .getenv .info .pipe .pp .pprint .print
        .puts .read .send .sendall .sendto .stderr .stdin .stdout .StringIO .text .warning .write .writelines
        .writeSync""",
    "text": """chr explode implode join op-formatted repr split str String substr textwrap trim URI .as_posix .chomp
        .decode .downcase .encode .end_with? .endsWith .endswith .fsdecode .fspath .gsub .join .lower .lstrip .partition
        .replace .replaceAll .rpartition .rsplit .rstrip .split .splitlines .start_with? .startsWith .startswith .strip
        .sub .substring .to_s .to_str .toLowerCase .toString .toUpperCase .trim .upper""",
    "tree_changes": """chdir chmod copy del Deno.remove distutils File.copy File.delete FileUtils fs.copy fs.remove
        mkdir move os.remove os.replace remove_tree rename rimraf rm_r rm_rf rmtree shutil symlink tempdir tempnam
        unlink .chdir .chmod .chmodSync .copyFile .copyFileSync .copySync .cp .cpSync .emptyDir .emptyDirSync
        .ensureDirSync .makedirs .makeTempDir .mkdir .mkdirSync .mkdtemp .mkdtempSync .mkstemp .mktemp .mktmpdir .move
        .moveSync .NamedTemporaryFile .remove_tree .removeSync .rename .renames .renameSync .rm .rmdir .rmdirSync
        .rmSync .rmtree .symlink .symlinkSync .TemporaryDirectory .unlink .unlinkSync""",
}


def modules_for(words: set[str]) -> list[str]:
    """Searching the text first spares us splitting most of it."""
    return [module for module, text in WORDS.items() for word in words if word in text and word in text.split()]
