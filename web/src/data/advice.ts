// Rewords the engine's advice for the page. The engine speaks of commands and flags, which a visitor does not have.

const SEARCH = "“Find a rule” shows what each rule is called";

/** Each replaces what it matches. Any clause that still names a command or a flag is then dropped. */
const REWORDINGS: [pattern: RegExp, replacement: string][] = [
  [/`rankfile show RULES (WORDS?|NAME|roll)`[^;\n]*|`rankfile show` prints the labels/, SEARCH],
  [/`rankfile list` names the games; for/, "`GAME` is a name such as `whfb6` or `sovl`; for"],
  [/, which `rankfile list` gives,/, ", such as `whfb6`,"],
  [/with a game from `rankfile list`/, "with a game such as `whfb6`"],
  [/`rankfile test` says why/, "the list of examples says why"],
  [/, or raise the limit with `--effort`|, or give `test` a higher `--effort`/, ""],
  [/(if the rules are sound, )?raise the limit with `--effort`/, "try fewer units or fewer rounds"],
  [/`--explain` shows/, "choose the line to see"],
  [/, and add `--profiles [^`]*`/, ", and open it here"],
  [/after `--profiles`, give/, "open"],
  [/to have it in place of that rule, add `--without (\w+)`/, "switch `$1` off first"],
  [/, or `--with \w+`/, ", or under Options"],
  [/name that with `--rules`, or in `extends`/, "choose that in the menu of rules, or name it in `extends`"],
  [/, or choose (`\w+`) with `--rules`/, ", or choose $1 in the menu of rules first"],
  [/name the pack with `--rules`/, "switch the pack on under House rules first"],
  [/give rule files after `--rules`/, "give it a name that ends in `.rules`, and open it again"],
  [/give each attacker a line such as `engages.*/, "say how a unit stands in its “Against” menu"],
];

const COMMAND_OR_FLAG = /`(rankfile |--[a-z])/;

export function adviceForPage(help: string): string {
  const reworded = REWORDINGS.reduce(
    (text, [pattern, replacement]) => text.replace(pattern, replacement),
    help,
  );
  const withoutCommands = (line: string): string =>
    line
      .split("; ")
      .filter((clause) => !COMMAND_OR_FLAG.test(clause))
      .join("; ");
  return reworded.split("\n").map(withoutCommands).filter(Boolean).join("\n");
}
