"""The options of Node 20 and 26, Perl 5.44 and Ruby 3.1, as their own help gives them."""

# Left out are the two that name a configuration file, since the help gives a flag and an option with a value as one.
NODE_VALUES = """--allow-fs-read= --allow-fs-write= --bench-isolation= --bench-name-pattern=
    --bench-reporter-destination= --bench-reporter= --bench-samples= --bench-warmup= --build-sea=
    --build-snapshot-config= -C|--conditions= --cpu-prof-dir= --cpu-prof-interval= --cpu-prof-name= --diagnostic-dir=
    --disable-proto= --disable-warning= --dns-result-order= --env-file-if-exists= --env-file= -e|--eval=
    --experimental-default-type= --loader|--experimental-loader= --experimental-package-map= --experimental-policy=
    --experimental-sea-config= --experimental-test-tag-filter= --force-fips=? --heap-prof-dir= --heap-prof-interval=
    --heap-prof-name= --heapsnapshot-near-heap-limit= --heapsnapshot-signal= --icu-data-dir= --import= --input-type=
    --inspect-brk=? --debug-port|--inspect-port= --inspect-publish-uid= --inspect-wait=? --inspect=?
    --localstorage-file= --max-http-header-size= --max-old-space-size-percentage=
    --network-family-autoselection-attempt-timeout= --openssl-config= --policy-integrity= --redirect-warnings=
    --report-directory|--report-dir= --report-filename= --report-signal= -r|--require= --run= --secure-heap-min=
    --secure-heap= --snapshot-blob= --test-concurrency= --test-coverage-branches= --test-coverage-exclude=
    --test-coverage-functions= --test-coverage-include= --test-coverage-lines= --test-global-setup=
    --experimental-test-isolation|--test-isolation= --test-name-pattern= --test-random-seed=
    --test-reporter-destination= --test-reporter= --test-rerun-failures= --test-shard= --test-skip-pattern=
    --test-timeout= --title= --tls-cipher-list= --tls-keylog= --trace-event-categories= --trace-event-file-pattern=
    --trace-require-module= --unhandled-rejections= --use-largepages= --v8-pool-size= --vfs-load= --vfs-mount=
    --watch-kill-signal= --watch-path="""
NODE_FLAGS = """--abort-on-uncaught-exception --allow-addons --allow-child-process --allow-ffi --allow-fs-vfs
    --allow-inspector --allow-net --allow-openssl-store --allow-wasi --allow-worker --bench --build-snapshot -c|--check
    --completion-bash --cpu-prof --disable-sigusr1 --disable-wasm-trap-handler --disallow-code-generation-from-strings
    --enable-etw-stack-walking --enable-fips --enable-fips-indicator-events --enable-source-maps --entry-url
    --experimental-addon-modules --experimental-bench --experimental-eventsource --experimental-import-meta-resolve
    --experimental-import-text --experimental-inspector-network-resource --experimental-network-imports
    --experimental-network-inspection --experimental-permission --experimental-print-required-tla
    --experimental-storage-inspection --experimental-stream-iter --experimental-test-coverage
    --experimental-test-module-mocks --experimental-vfs --experimental-vm-modules --experimental-wasm-modules
    --experimental-web-worker --experimental-websocket --experimental-worker-inspection --expose-gc
    --force-context-aware --force-node-api-uncaught-exceptions-policy --frozen-intrinsics --heap-prof -h|--help
    --huge-max-old-generation-size --insecure-http-parser -i|--interactive --interpreted-frames-native-stack --jitless
    --no-addons --no-async-context-frame --no-deprecation --no-experimental-detect-module --no-experimental-fetch
    --no-experimental-ffi --no-experimental-global-customevent --no-experimental-global-navigator
    --no-experimental-global-webcrypto --no-experimental-repl-await --no-experimental-require-module
    --no-experimental-sqlite --no-experimental-websocket --webstorage|--no-experimental-webstorage
    --no-extra-info-on-fatal-exception --no-force-async-hooks-checks --no-global-search-paths
    --enable-network-family-autoselection|--no-network-family-autoselection --no-require-module
    --experimental-strip-types|--no-strip-types --no-warnings --no-worker-snapshot --node-memory-debug
    --openssl-legacy-provider --openssl-shared-config --pending-deprecation --permission --permission-audit
    --preserve-symlinks --preserve-symlinks-main -p|--print --prof --prof-process --report-compact --report-exclude-env
    --report-exclude-network --report-on-fatalerror --report-on-signal --report-uncaught-exception --test
    --test-coverage-include-all --test-force-exit --test-only --test-randomize --test-update-snapshots
    --throw-deprecation --tls-max-v1.2 --tls-max-v1.3 --tls-min-v1.0 --tls-min-v1.1 --tls-min-v1.2 --tls-min-v1.3
    --trace-atomics-wait --trace-deprecation --trace-env --trace-env-js-stack --trace-env-native-stack --trace-exit
    --trace-promises --trace-sigint --trace-sync-io --trace-tls --trace-uncaught --trace-warnings --track-heap-objects
    --use-bundled-ca --use-env-proxy --use-openssl-ca --use-system-ca --v8-options -v|--version --watch
    --watch-preserve-output --zero-fill-buffers"""
TYPESCRIPT_RUNNERS = "--tsconfig|-P|--project= -O|--compiler-options="
NODE = f"{NODE_VALUES} {NODE_FLAGS} {TYPESCRIPT_RUNNERS}"

# A number after -0, -l or -W is read digit by digit, since more options may follow it. `-:` is the end of `-d:Module`.
DIGITS = "-0 -1 -2 -3 -4 -5 -6 -7 -:=?"
PERL = f"""{DIGITS} -a -C=? -c -d -D=? -e|-E= -f -F=? -g -h|-?|--help -i=? -I= -l -M|-m=? -n -p -s -S -t -T -u -U
    -v|--version -V=? -w -W -x=? -X"""
RUBY = f"""{DIGITS} -a -c -C|-X= -d|--debug -e= -E|--encoding= -F=? -h|--help -i=? -I= -l -n -p -r= -s -S -U -v -w -W
    -x=? --jit --mjit --yjit --copyright --dump= --enable= --disable= --external-encoding= --internal-encoding=
    --backtrace-limit= --verbose --version"""
