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
        shell_exec shellescape shelljs.exec Shellwords shlex spawn subprocess system zx .$ .execl .execlp .execv .execvp
        .popen .spawn .spawnSync .system""",
    "containers": """Array array_keys dict enumerate frozenset getattr iter keys lines list op-generator op-new Promise
        range readdir reversed set Set sort sorted structuredClone tuple values zip .at .closing .copy .deepcopy .dup
        .entries .fetch .flat .freeze .fromEntries .get .items .keys .lines .promisify .readlines .slice .to_a
        .toReversed .toSorted .uniq .values""",
    "databases": """better-sqlite3 duckdb mongodb mongoose psycopg psycopg2 pymongo sqlalchemy sqlite sqlite3 SQLite3
        .$executeRaw .$executeRawUnsafe .$queryRaw .$queryRawUnsafe .delete .delete_many .deleteMany .do .drop_all
        .drop_collection .drop_database .dropDatabase .exec .exec_driver_sql .execute .execute_batch .executemany
        .executescript .flushall .flushAll .flushdb .flushDb .prepare .query .raw .run .sql .unsafe""",
    "encodings": """atob Base64 base64 base64_decode base64_encode binascii btoa Buffer bytes codecs.decode
        codecs.encode csv decode_base64 dotenv.parse encode_base64 encodeURIComponent marshal max MIME min next re.split
        reverse tomllib URLSearchParams yaml YAML.load zlib .compress .decompress .findall .finditer .inspect .quote
        .urlencode""",
    "files": """aiofiles Bun.write bz2 cv2 dbm file File file_get_contents file_put_contents fopen h5py IO.read IO.write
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
    "network": """aiohttp axios Faraday fetch fsockopen get got HTTP http HTTParty https httpx IO ky LWP Net net
        requests RestClient socket superagent TCPSocket URI urllib urllib2 urllib3 .connect""",
    "operators": """%= * *= + += - -= /= < <= == === > >= bool Boolean count crypto Date defined empty eq float hash int
        isinstance isset len length Number op-concat op-in op-is op-not op-number parseInt random scalar strlen time
        type uuid .count .digest .empty? .getpid .getTime .has .hexdigest .include? .includes .index .indexOf .isdigit
        .isoformat .key? .length .nil? .ok .pid .returncode .rfind .size .status .status_code .statusCode .strftime
        .timestamp .to_i .toISOString""",
    "paths": """$0 / __DIR__ __dir__ __dirname __FILE__ __file__ __filename basename catfile cwd dirname File.join
        getcwd os.join path Pathname realpath sys_get_temp_dir url URL .absolute .abspath .basename .catfile .cwd .dir
        .dirname .expand_path .expanduser .expandvars .extname .filename .getcwd .gettempdir .getwd .home .homedir
        .joinpath .name .normpath .parent .parents .path .Path .pathname .PosixPath .PurePath .pwd .realpath
        .realpathSync .resolve .sep .splitext .stem .suffix .tmpdir .url .with_name .with_suffix""",
    "patterns": """% =~ fnmatch op-substitute re.sub sprintf .compile .format .fullmatch .match .match? .search
        .test""",
    "process": """$_ENV $ARGV $argv $ENV $stderr $stdin $stdout __name__ abort ARGF ARGV click console Deno.exit
        Deno.get die echo ENV ENVIRON exit fileinput fputs fwrite getenv gets input p pp pprint print print_r printf
        process.exit puts quit records rich say STDERR STDIN STDOUT stream_get_contents sys.exit var_dump warn ._exit
        .args .argv .BytesIO .end .env .environ .error .execPath .executable .getenv .info .pipe .print .puts .read
        .send .sendall .sendto .stderr .stdin .stdout .StringIO .text .warning .write .writelines .writeSync""",
    "text": """chr explode implode join op-formatted repr split str String substr textwrap trim URI .as_posix .chomp
        .decode .downcase .encode .end_with? .endswith .endsWith .fsdecode .fspath .gsub .join .lower .lstrip .partition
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
