# shellcheck shell=bash
# Usage: figures netlab [ROUND_TRIP_MS [LOSS_PERCENT [ROUNDS]]]
# Races 8 bots between two network namespaces, at 150 ms and 5% loss, with UDP and with TCP alone.
source "$(dirname "$0")/../../common.sh"

trip_ms=${1:-150}
loss=${2:-5}
rounds=${3:-5}
if ((EUID != 0)); then
  say "network namespaces and tap devices need root"
  exit 2
fi
need netlab
find_pitwall

scratch=$(mktemp -d)
export XDG_STATE_HOME=$scratch/state
hosts=("pitwall-server-$$" "pitwall-players-$$")
on_server() { ip netns exec "${hosts[0]}" "$@"; }
on_players() { ip netns exec "${hosts[1]}" "$@"; }
api() { on_server curl -fsS -H 'Content-Type: application/json' "http://127.0.0.1:9777/v1/$1" "${@:2}"; }

clean_up() {
  local host
  for host in "${hosts[@]}"; do
    ip netns pids "$host" | xargs -r kill -KILL 2>/dev/null || true
    ip netns delete "$host" || true
  done
  rm -rf "$scratch"
}
trap clean_up EXIT

# patiently COMMAND...
patiently() {
  for _ in {1..600}; do
    if "$@" >/dev/null 2>&1; then return; fi
    sleep 0.1
  done
  say "gave up waiting for: $*"
  exit 1
}

# set_up_end HOST TAP ADDRESS: each end counts what reaches it, then loses its share.
set_up_end() {
  ip -n "$1" address add "$3/24" dev "$2"
  ip -n "$1" link set "$2" up
  ip -n "$1" link set lo up
  ip netns exec "$1" nft -f - <<RULES
table ip lab {
  counter arrived {}
  chain input {
    type filter hook input priority 0
    iifname $2 counter name arrived numgen random mod 100 < $loss drop
  }
}
RULES
}

# Not every kernel has netem, so the delay comes from a program between two taps.
lay_wire() {
  local host tap
  for host in "${hosts[@]}"; do ip netns add "$host"; done
  for tap in near far; do on_server ip tuntap add "$tap" mode tap; done
  on_server vde_switch --daemon --hub --tap near --sock "$scratch/hub" </dev/null
  on_server setsid -f sh -c "sleep infinity | wirefilter -v $scratch/hub:tap://far -d $((trip_ms / 2))" \
    </dev/null >"$scratch/wire.log" 2>&1
  on_server ip link set far up
  patiently on_server grep -qx 1 /sys/class/net/far/carrier
  on_server ip link set far netns "${hosts[1]}"
  set_up_end "${hosts[0]}" near 192.0.2.1
  set_up_end "${hosts[1]}" far 192.0.2.2
}

past_frame() { api "matches/$1" | jq -e ".frame >= $2"; }
# The time, and the bytes that have come to the players, IP headers included.
sample() { echo "$(date +%s.%N) $(on_players nft -j list counter ip lab arrived | jq '.nftables[1].counter.bytes')"; }

# race NAME BOT_FLAG...
race() {
  local match id seat bots=() bot from to
  match=$(api matches -d "{\"track\":\"oval\",\"seats\":8,\"laps\":1,\"rounds\":$rounds,\"seed\":1}")
  id=$(jq -r .id <<<"$match")
  for seat in {0..7}; do
    on_players "$PITWALL" bot --json --connect 192.0.2.1:7777 "${@:2}" \
      --ticket "$(jq -r ".tickets[$seat]" <<<"$match")" >"$scratch/$seat.json" &
    bots+=($!)
  done
  patiently past_frame "$id" 180
  from=$(sample)
  for bot in "${bots[@]}"; do wait "$bot"; done
  to=$(sample)
  jq -sc --arg name "$1" --argjson from "[${from/ /,}]" --argjson to "[${to/ /,}]" '
    def tenths: . * 10 | round / 10;
    (map(.desyncs) | add) as $desyncs | map(.network) |
    (map(.inputs) | add) as $inputs | (map(.late_inputs) | add) as $late |
    { transport: $name, inputs: $inputs, late: $late, on_time_percent: (100 - 100 * $late / $inputs | tenths),
      round_trip_ms: (map(.round_trip_ms) | add / length | tenths),
      longest_lead_frames: (map(.longest_lead_frames) | max | tenths),
      bytes_per_player_s: (($to[1] - $from[1]) / ($to[0] - $from[0]) / 8 | round), desyncs: $desyncs }
  ' "$scratch"/[0-7].json
}

lay_wire
on_server setsid -f "$PITWALL" serve --listen 192.0.2.1:7777 --replays "$scratch/replays" --log-level error >/dev/null
patiently api matches
race udp
race tcp --no-udp
