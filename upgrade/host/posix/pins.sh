# shellcheck shell=sh disable=SC2016
# Settings that tie a host to a version, and move with its packages.
#
# `pkg pins` lists them in $INDEX/pins, as KIND, FILE, LINE, SECTION, the line's text and its new text, between tabs.
# A `hold` always moves, a `pin` only with --move-pin, and a `ban` has no new text.

# `pins_awk PROGRAM FILES…`, for the programs that write such rows. GOAL is the package version to end on.
pins_awk() {
  pins_program=$1
  shift
  awk -v OFS='\t' -v old="$OLD" -v to="$TO" -v goal="$GOAL" '
    function fits(pattern, text) {
      if (pattern ~ /^\/.*\/$/) return text ~ substr(pattern, 2, length(pattern) - 2)
      gsub(/[.+$(){}|]/, "[&]", pattern); gsub(/[*]/, ".*", pattern); gsub(/[?]/, ".", pattern); gsub(/\[!/, "[^", pattern)
      return text ~ "^" pattern "$"
    }
    # The pattern, as narrow as it was, for the target: 3006.* becomes 3008.*, and 3006.25 becomes 3008.4.
    function retargeted(pattern,    epoch, count, parts, numbers, each) {
      if (match(pattern, /^[0-9]+:/)) { epoch = substr(pattern, 1, RLENGTH); pattern = substr(pattern, RLENGTH + 1) }
      if (!match(pattern, /[0-9]+([.][0-9]+)*/)) return goal
      count = split(substr(pattern, RSTART, RLENGTH), parts, ".")
      split(to, parts, ".")
      for (each = 1; each <= count && each in parts; each++) numbers = numbers (each > 1 ? "." : "") parts[each]
      return epoch substr(pattern, 1, RSTART - 1) numbers substr(pattern, RSTART + RLENGTH)
    }
    function replaced(text, part, by,    at) {
      at = index(text, part)
      return substr(text, 1, at - 1) by substr(text, at + length(part))
    }
    function trimmed(text) { sub(/^ +/, "", text); sub(/ +$/, "", text); return text }
    BEGIN {
      for (each = split(old, words, " "); each > 0; each--) { split(words[each], pair, "="); installed[pair[1]] = pair[2] }
    }
    { sub(/\r$/, ""); gsub(/\t/, " "); here = FILENAME OFS FNR }
    '"$pins_program" "$@" </dev/null
}

moving_files() { awk -F '\t' '$1 != "ban" && !seen[$2]++ { print $2 }' "$INDEX/pins"; }

# A file's text with its pins moved. It fails if one of their lines is no longer as it was listed.
moved_text() {
  FILE=$1 awk -F '\t' '
    FILENAME != ENVIRON["FILE"] { if ($1 != "ban" && $2 == ENVIRON["FILE"] && !($3 in from)) { from[$3] = $5; to[$3] = $6; left++ }; next }
    FNR in from { end = sub(/\r$/, "") ? "\r" : ""; gsub(/\t/, " "); if ($0 == from[FNR]) left--; $0 = to[FNR] end }
    { print }
    END { exit left != 0 }' "$INDEX/pins" "$1"
}

# Where the first row of a kind is in each file. It fails if there is none.
pin_places() {
  awk -F '\t' -v kind="$1" '$1 == kind && !seen[$2]++ {
    sub(/^ +/, "", $5)
    printf "%s%s, line %d (%s%s)", (found++ ? " and " : ""), $2, $3, ($4 == "" ? "" : "[" $4 "] "), $5
  } END { exit !found }' "$INDEX/pins"
}

pin_facts() { sed -n "s/^pin$(printf '\t')/pin=/p" "$INDEX/pins"; }

pin_obstacles() {
  if [ -z "$MOVE_PIN" ] && places=$(pin_places pin); then
    echo "A pin keeps out $AGENT_PACKAGE ${GOAL%-0}, in $places: pass --move-pin to move it with the packages."
  fi
  places=$(pin_places ban) && banned "$places"
  moving_files | while read -r file; do
    [ -w "$file" ] || echo "The pin in $file can't be moved, since the file can't be written: make it writable."
  done
}

banned() { echo "$AGENT_PACKAGE ${GOAL%-0} is ruled out by $1, which Belay does not move: change it there."; }

save_pins() {
  moving_files | while read -r file; do
    mkdir -p "$WORK/pins" && kept=$(mktemp -d "$WORK/pins/XXXXXX") && ln -s "$(readlink -f "$file")" "$kept/file" &&
      cat "$file" >"$kept/old" || exit
    moved_text "$file" >"$kept/new" || { echo "Error: $file was changed meanwhile." && exit 1; }
  done
}

# `swap_pins old new`, or back. A file that somebody else has changed is theirs, and stays.
swap_pins() {
  for kept in "$WORK"/pins/*; do
    file=$(readlink "$kept/file") || continue
    rm -f "$file.belay~"
    [ "$(cksum <"$file")" = "$(cksum <"$kept/$1")" ] || continue
    # No package manager reads a file that ends in ~. The copy keeps the owner, the mode and the label.
    if ! { cp -a "$file" "$file.belay~" && cat "$kept/$2" >"$file.belay~"; }; then
      rm -f "$file.belay~"
      return 1
    fi
    flush "$file.belay~"
    mv -f "$file.belay~" "$file" || return
    flush "${file%/*}"
    log "$file now has the $2 pin."
  done
  return 0
}

move_pins() { swap_pins old new; }
put_back_pins() { swap_pins new old; }
