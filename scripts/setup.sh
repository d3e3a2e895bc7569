# Sourced by the other scripts. Puts Node 24, pnpm and the workspace's tools on PATH, and
# installs whichever is missing, and builds the console and the kit.
# It writes to stderr only, and leaves the working directory alone.

ANNALS_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export ANNALS_CACHE_DIR=${ANNALS_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/annals}
export DO_NOT_TRACK=1 TURBO_TELEMETRY_DISABLED=1 TURBO_NO_UPDATE_NOTIFIER=1 npm_config_update_notifier=false

# Runs a command with a dot for every two seconds that it takes. Its output shows only if it fails.
annals_step() {
  local title=$1 log pid ticks=0
  shift
  log=$(mktemp)
  printf 'annals: %s ' "$title" >&2
  "$@" >"$log" 2>&1 </dev/null &
  pid=$!
  while kill -0 "$pid" 2>/dev/null; do
    sleep 0.2
    ((++ticks % 10)) || printf . >&2
  done
  if wait "$pid"; then
    echo ' done' >&2
    rm -f "$log"
  else
    echo ' failed' >&2
    tail -n 30 "$log" >&2
    rm -f "$log"
    return 1
  fi
}

# Runs a function while no other set-up does. The lock names its holder, so a dead one's is taken over.
annals_alone() {
  local lock=$ANNALS_CACHE_DIR/setup.lock holder status=0
  mkdir -p "$ANNALS_CACHE_DIR"
  until ln -s "$$" "$lock" 2>/dev/null; do
    if [[ ! -w $ANNALS_CACHE_DIR ]]; then
      echo "annals: can't write to $ANNALS_CACHE_DIR. Set ANNALS_CACHE_DIR to another folder." >&2
      return 1
    fi
    if holder=$(readlink "$lock") && ! kill -0 "$holder" 2>/dev/null; then rm -f "$lock"; fi
    sleep 0.2
  done
  "$@" || status=$?
  rm -f "$lock"
  return "$status"
}

# Installs a package into a folder. The flags of an `npm install --global` or `npm pack --dry-run` that runs this
# script reach it through the environment, so they are undone.
annals_npm_install() {
  npm install --prefix "$1" --global=false --location=project --dry-run=false --include=optional \
    --no-save --no-audit --no-fund --ignore-scripts=false "$2"
}

# The Kafka client needs 24.6.
annals_has_node() {
  [[ $("${1:-node}" --version 2>/dev/null) =~ ^v([0-9]+)\.([0-9]+) ]] &&
    ((BASH_REMATCH[1] * 1000 + BASH_REMATCH[2] >= 24006))
}

annals_install_node() {
  local home=$ANNALS_CACHE_DIR/node-24
  [[ -e $home/complete ]] && return
  rm -rf "$home"
  if ! { command -v micromamba >/dev/null &&
    annals_step 'installing Node 24 from conda-forge' \
      micromamba create --yes --quiet --prefix "$home" --override-channels --channel conda-forge 'nodejs>=24.6,<25'; }; then
    rm -rf "$home"
    annals_step 'installing Node 24 from npm' annals_npm_install "$home" node@24 || return
    ln -s node_modules/node/bin "$home/bin"
  fi
  if ! annals_has_node "$home/bin/node"; then
    echo "annals: couldn't install Node. Put Node 24.6 or later on PATH, and try again." >&2
    return 1
  fi
  touch "$home/complete"
}

annals_install_pnpm() {
  [[ -e $annals_pnpm_home/complete ]] && return
  annals_step "installing $annals_pnpm" annals_npm_install "$annals_pnpm_home" "$annals_pnpm" &&
    touch "$annals_pnpm_home/complete"
}

# The stamp is a copy of the lockfile that was last installed.
annals_has_dependencies() {
  cmp -s "$ANNALS_ROOT/pnpm-lock.yaml" "$ANNALS_ROOT/node_modules/.installed-lock.yaml"
}

annals_install_dependencies() {
  annals_has_dependencies && return
  annals_step 'installing dependencies' \
    env CI=true pnpm --dir "$ANNALS_ROOT" install --frozen-lockfile --reporter append-only &&
    cp "$ANNALS_ROOT/pnpm-lock.yaml" "$ANNALS_ROOT/node_modules/.installed-lock.yaml"
}

annals_has_console() {
  local home=$ANNALS_ROOT/packages/console
  [[ -e $home/dist/index.html && -z $(find "$home"/{src,index.html,vite.config.ts} "$ANNALS_ROOT/pnpm-lock.yaml" \
    -type f ! -name '*.d.ts' ! -name '*.test.ts' -newer "$home/dist/index.html") ]]
}

annals_build_console() {
  local home=$ANNALS_ROOT/packages/console
  annals_has_console || annals_step 'building the console' env NODE_ENV=production "$home/node_modules/.bin/vite" build "$home"
}

annals_has_kit() {
  local home=$ANNALS_ROOT/packages/client
  [[ -e $home/dist/LICENSE && -z $(find "$home"/{src,build.ts,../formats/src,../record/src,../filter/src} "$ANNALS_ROOT/pnpm-lock.yaml" \
    -type f ! -name '*.test.ts' -newer "$home/dist/LICENSE") ]]
}

# The example shop and the benchmarks import the kit as its users do.
annals_build_kit() {
  annals_has_kit || annals_step 'building the kit' node "$ANNALS_ROOT/packages/client/build.ts"
}

if ! annals_has_node; then
  [[ -e $ANNALS_CACHE_DIR/node-24/complete ]] || annals_alone annals_install_node || exit
  PATH=$ANNALS_CACHE_DIR/node-24/bin:$PATH
fi

annals_pnpm=$(sed -n 's/.*"packageManager": "\(.*\)".*/\1/p' "$ANNALS_ROOT/package.json")
annals_pnpm_home=$ANNALS_CACHE_DIR/${annals_pnpm/@/-}
[[ -e $annals_pnpm_home/complete ]] || annals_alone annals_install_pnpm || exit
export PATH=$ANNALS_ROOT/node_modules/.bin:$annals_pnpm_home/node_modules/.bin:$PATH

annals_has_dependencies || annals_alone annals_install_dependencies || exit
annals_has_console || annals_alone annals_build_console || exit
annals_has_kit || annals_alone annals_build_kit || exit
