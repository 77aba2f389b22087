# Reads the changelog and then japicmp's report. scripts/api-changes says what the changelog must name.

FILENAME == ARGV[1] {
  if (/^## /) sections++
  if (/^##+ /) depth = length($1)
  if (/^##+ / && depth <= 3) upgrading = /^### Upgrading/
  if (sections == 1) {
    named = named names($0)
    if (upgrading) steps[FNR] = names($0)
  }
  next
}

# A line starts with +++ (new), --- (removed), *** (modified) or === (unchanged), and then has
# ! if old classes no longer link, or * if old sources may no longer compile.
{ incompatible = $1 ~ /^...[!*]$/ }

/^[-+*=]/ {
  match($0, /dev\.headroom\.[^ ]*/)
  type = substr($0, RSTART, RLENGTH)
  sub(/.*\./, "", type)
  gsub(/\$/, ".", type)
  whole = $2 == "NEW" || $2 == "REMOVED"
  if (whole) check(tolower($2), "")
  # As when it has become final: the type's own line is then all that is reported.
  else if (incompatible && /\(<- /) check("modified", "")
  next
}

/^\t[-+*=]/ && !whole && !/CLASS FILE FORMAT/ {
  member = ""
  if ($3 == "METHOD:") {
    match($0, /[A-Za-z0-9_]+\([^-+]/)
    member = substr($0, RSTART, RLENGTH - 2)
  } else if ($3 == "FIELD:") {
    member = $NF
  }
  # What is inherited is reported at its own type.
  if ($2 == "UNCHANGED" && member == "") next
  if (incompatible || ($2 != "REMOVED" && $2 != "UNCHANGED" && member !~ /^(equals|hashCode|toString)$/)) {
    check(($2 == "UNCHANGED" ? "modified" : tolower($2)) " " tolower(substr($3, 1, length($3) - 1)), member)
  }
}

# The names in code type on a line, each between spaces. `Type.*` gives both Type and Type*.
function names(line,    parts, count, i, code) {
  count = split(line, parts, "`")
  for (i = 2; i <= count; i += 2) code = code " " parts[i] " "
  while (match(code, /[A-Za-z]+\.\*/)) {
    code = substr(code, 1, RSTART + RLENGTH - 3) " " substr(code, RSTART, RLENGTH - 2) "*" substr(code, RSTART + RLENGTH)
  }
  gsub(/[^A-Za-z0-9_*]/, " ", code)
  return code
}

function has(text, name) { return index(text, " " name " ") > 0 }

function check(what, member,    simple, line, found, change) {
  change = sprintf("%-13s %-20s %s", incompatible ? "INCOMPATIBLE" : "compatible", what, type (member == "" ? "" : "." member))
  if (listed[change]++) return
  simple = type
  sub(/.*\./, "", simple)
  if (member == "") member = simple
  if (incompatible) {
    for (line in steps) {
      if (has(steps[line], simple "*") || (has(steps[line], simple) && has(steps[line], member))) found = 1
    }
  } else {
    found = has(named, simple "*") || has(named, member)
  }
  print change
  changes++
  if (!found) missing = missing "[ERROR] Not in the changelog: " change "\n"
}

END {
  if (missing != "") {
    printf "\n%s", missing
    exit 1
  }
  printf "\nThe changelog names all %d changes.\n", changes
}
