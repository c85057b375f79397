# shellcheck shell=sh disable=SC2016,SC2046,SC2086
# What keeps a version out under dnf, dnf5 and yum: the excludes of repo sections, and versionlocks.

# For pins_awk: whether a pattern of dnf's covers a package, by its name alone or with its version.
RPM_COVERS='
  function covers(pattern, name, version,    upstream) {
    sub(/^[0-9]+:/, "", pattern); sub(/-[0-9]+:/, "-", pattern); sub(/^[0-9]+:/, "", version)
    if (version !~ /-/) version = version "-0"
    upstream = version; sub(/-.*/, "", upstream)
    return fits(pattern, name) || fits(pattern, name "-" upstream) || fits(pattern, name "-" version) ||
      fits(pattern, name "-" version "." arch)
  }'

existing() { for file; do [ -f "$file" ] && echo "$file"; done; }

# `repo_pins FILES…`, in the order in which their settings override each other.
# The repo file of Salt has a section for each major release, all with one address, and each excludes the other releases.
repo_pins() {
  pins_awk "$RPM_COVERS"'
    function excludes(list, version,    words, each, name) {
      gsub(/,/, " ", list)
      for (each = split(list, words, " "); each > 0; each--)
        for (name in installed) if (covers(words[each], name, version == "" ? installed[name] : version)) return 1
    }
    function switched(id, state,    text) {
      text = state_text[id]; sub(/=.*/, "=" (text ~ /= / ? " " : "") state, text)
      print "pin", state_place[id], id, state_text[id], text
    }
    function can_switch(id,    glob) {
      for (glob in state_text) if (glob != id && fits(glob, id)) return 0
      return id in state_text
    }
    function hands_over(id,    other) {
      for (other in url)
        if (url[other] == url[id] && tolower(state_text[other]) ~ /= *(0|no|false|off) *$/ && can_switch(id) && can_switch(other) &&
          excludes(list[other], "") && !excludes(list[other], goal)) {
          switched(id, 0)
          if (!is_taken[other]++) switched(other, 1)
          return 1
        }
    }
    # With no section to hand over to, the two major releases change places in the exclude.
    function rewrite(id,    each, text, moved, count, words, word, from, onto) {
      from = installed[agent]; sub(/^[0-9]+:/, "", from); sub(/[^0-9].*/, "", from); onto = to; sub(/[^0-9].*/, "", onto)
      for (each = 1; each <= lines[id]; each++) {
        text = moved = line_text[id, each]; word = line_value[id, each]
        if (!excludes(word, goal)) continue
        gsub(/,/, " ", word)
        for (count = split(word, words, " "); count > 0; count--)
          if (excludes(words[count], goal) && words[count] ~ "[*-]" onto "[.]?[*]$")
            moved = replaced(moved, words[count], replaced(words[count], onto, from))
        word = moved; sub(/^[^ =]+ *=/, "", word)
        if (excludes(word, goal)) print "ban", line_place[id, each], id, text, ""
        else print "pin", line_place[id, each], id, text, moved
      }
    }
    FILENAME == offers { if ($1 == agent) { offers_any[$3]; if ($2 "" == goal "") { offers_goal[$3]; is_offered = 1 } }; next }
    /^ *([#;]|$)/ { next }
    /^\[/ { id = substr($0, 2, index($0, "]") - 2); key = ""; next }
    { value = $0 }
    /^[^ ]/ { key = trimmed(substr($0, 1, index($0, "=") - 1)); value = substr($0, index($0, "=") + 1) }
    key == "enabled" { state_place[id] = here; state_text[id] = $0 }
    key ~ /^(baseurl|mirrorlist|metalink)$/ { url[id] = url[id] trimmed(value) }
    key ~ /^exclude(pkgs)?$/ {
      list[id] = list[id] " " value; lines[id]++
      line_place[id, lines[id]] = here; line_text[id, lines[id]] = $0; line_value[id, lines[id]] = value
    }
    END {
      if (excludes(list["main"], goal)) rewrite("main")
      for (id in offers_any) if (!is_offered || id in offers_goal) { if (!excludes(list[id], goal)) exit; closed[id] }
      for (id in closed) if (!hands_over(id)) rewrite(id)
    }' agent="$AGENT_PACKAGE" arch="$(rpm_arch)" offers="$INDEX/offers" "$INDEX/offers" $(existing "$@")
}

# `lock_pins FILE`: a list of patterns, or the TOML of dnf5. A lock on the installed version is a hold.
lock_pins() {
  [ ! -f "$1" ] || pins_awk "$RPM_COVERS"'
    function lock(glob, pattern, is_ban, exact,    name, moved, version) {
      for (name in installed) {
        if (!fits(glob, name)) continue
        if (covers(glob "-" pattern, name, goal)) { if (is_ban) print "ban", here, "", $0, ""; else is_admitted[name] = 1; if (is_ban) return; continue }
        if (is_ban) continue
        version = installed[name]; sub(/^[0-9]+:/, "", version); sub(/-.*/, "", version); gsub(/[.+^]/, "[&]", version)
        moved = covers(glob "-" retargeted(pattern), name, goal) ? retargeted(pattern) : exact
        kind = pattern ~ "^([0-9]+:)?" version "(-|[.]?[*]|$)" ? "hold" : "pin"
        row[name] = kind OFS here OFS (kind == "hold" ? name : "") OFS $0 OFS replaced($0, pattern, moved)
      }
    }
    /^ *#/ { next }
    FILENAME ~ /toml$/ {
      split($0, quoted, /["\047]/)
      if (/^ *name *=/) glob = quoted[2]
      if (/^ *key *=/) key = quoted[2]
      if (/^ *comparator *=/) comparator = quoted[2]
      if (/^ *value *=/ && key == "evr" && comparator ~ /^!?=$/) lock(glob, quoted[2], comparator == "!=", goal)
      next
    }
    { entry = trimmed($0); is_ban = sub(/^!/, "", entry); sub(/^[0-9]+:/, "", entry) }
    match(entry, /-[0-9]/) {
      pattern = substr(entry, RSTART + 1)
      lock(substr(entry, 1, RSTART - 1), pattern, is_ban, (pattern ~ /:/ && goal !~ /:/ ? "0:" : "") goal ".*")
    }
    END { for (name in row) if (!(name in is_admitted)) print row[name] }' arch="$(rpm_arch)" "$1"
}

# The sections whose excludes are about to move, and those that are about to be enabled, between commas.
closed_sections() { awk -F '\t' '$1 == "pin" && $4 != "" && $6 !~ /^enabled *= *1$/ { print $4 }' "$INDEX/pins" | sort -u | paste -sd , -; }
opened_sections() { awk -F '\t' '$1 == "pin" && $6 ~ /^enabled *= *1$/ { print $4 }' "$INDEX/pins" | paste -sd , -; }

# Options with which dnf uses the same sections before and after the move. OPTION is the one that lifts their excludes.
section_options() {
  [ -s "$INDEX/pins" ] || return 0
  closed_sections | sed -n "s/..*/$1=&/p"
  closed_sections | tr , '\n' | sed -n '/^main$/d; s/..*/--enablerepo=&/p'
  opened_sections | sed -n 's/..*/--disablerepo=&/p'
}

locked_names() { awk -F '\t' '$1 == "hold" { print $4 }' "$INDEX/pins" | sort; }
