"""What comes with the command: help, manual, completion, the GitHub action and the pre-commit hook."""
import os
import re
import shutil
import subprocess
import sys

import cli
import support
from cli import CASES, CLEAN
from support import ROOT, SPROF42

SHARE = ROOT / "share"
COMMANDS = re.findall(r"int command_(\w+)\(", (ROOT / "tools/support/commands.h").read_text())


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z0-9-]*", text))


class Manual(cli.Case):
    def options(self, command):
        """Those in the subcommand's --help, less the quoted ones of other programs."""
        text = self.exits(0, command, "--help")[0]
        self.assertRegex(text, f"(?s)^usage: sprof42 {command} .*Examples?:.*sprof42 {command} ")
        return options_in(re.sub(r"`[^`]*`", "", re.split("Examples?:", text)[0]))

    def complete(self, *words):
        script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _sprof42 "$1" "${@: -1}" "${@: -2:1}";'
                  'echo "${COMPREPLY[@]}"')
        return set(self.ok("bash", "-c", script, SHARE / "completion.bash", SPROF42, *words).decode().split())

    def test_no_page_misses_an_option(self):
        manual = (SHARE / "sprof42.1").read_text().replace("\\-", "-")
        pages = {"man": re.split(r"^\.S[HS] (.*)\n", re.sub(r"\\f[BIRP]", "", manual), flags=re.M),
                 "docs": re.split(r"^## (.*)\n", (ROOT / "docs/commands.md").read_text(), flags=re.M)}
        for page, parts in pages.items():
            sections = {title.strip('"').lower(): text for title, text in zip(parts[1::2], parts[2::2])}
            for command in COMMANDS:
                text = "".join(text for title, text in sections.items()
                               if title == "limits" or command in re.findall(r"\w+", title))
                with self.subTest(page=page, command=command):
                    self.assertIn(f"sprof42 {command}", text)
                    self.assertEqual(self.options(command) - options_in(text) - {"--help"}, set())

    def test_completion_misses_no_command_or_option(self):
        self.assertEqual(self.complete(""), {*COMMANDS, "--help", "--version"})
        for command in COMMANDS:
            self.assertEqual(self.complete(command, "--"), self.options(command) | {"--help"}, command)

    def test_completion_of_values(self):
        for words in (["check", "--format"], ["convert", "--to"], ["check", "--report"], ["diff", "--ignore"],
                      ["probe", "--type"], ["check", "--for"], ["conform", "--report"], ["compat", "--level"]):
            refusal = support.sprof42(*words, "llvm-99").stderr.decode()
            self.assertEqual(self.complete(*words, ""), set(re.search("(?:one of|are) (.*)", refusal)[1].split(", ")))
        self.assertEqual(self.complete("check", "--ignore", "invalid,TEXT-BO"), {"invalid,TEXT-BOM"})
        self.assertEqual(self.complete("convert", "--to", "=", "ex"), {"ext103", "ext104"})

    def test_the_man_page_renders_cleanly(self):
        done = support.run(cli.tool("groff"), "-man", "-Tutf8", "-ww", SHARE / "sprof42.1")
        self.assertEqual((done.returncode, done.stderr), (0, b""))

    def test_help_and_version(self):
        self.assertEqual(self.exits(0, "help", "check"), self.exits(0, "check", "-h"))
        self.assertRegex(self.exits(0, "--version")[0], r"^sprof42 \d+\.\d+\.\d+ ")


class Hooks(cli.Case):
    def action(self, status, **inputs):
        """Runs the step of action.yml as a runner would, and returns the files that got a verdict."""
        text = (ROOT / "action.yml").read_text()
        variables = re.findall(r"^ +(\w+): \$\{\{ inputs\.([\w-]+) \}\}$", text, re.M)
        self.assertEqual(len(variables), text.count("${{"), "an expression outside `env`")
        inputs["command"] = str(SPROF42)
        environment = {**os.environ, "GITHUB_ACTION_PATH": str(ROOT),
                       **{variable: inputs.get(name, "") for variable, name in variables}}
        done = subprocess.run(["bash", "-c", re.search("run: '(.*)'", text)[1]], env=environment, cwd=self.tmp,
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done)
        return re.findall(r"file=(.*),title=sprof42::", done.stdout)

    def test_action(self):
        (self.tmp / "a/b c").mkdir(parents=True)
        names = ["a/b c/x.prof", "--strict", "$(touch run);[1].txt"]
        for name in names:
            shutil.copy(CLEAN, self.tmp / name)
        self.assertEqual(self.action(0, files="a/**/*.prof\n\n --strict\r\n$(touch run);[1].txt\n"), names)
        self.assertEqual(self.action(1, files="a/b c/*", options="--strict\n--min-functions 4"), names[:1])
        self.action(1, files="a/b c/*", binary=str(SPROF42), options="--min-match 100")
        self.assertEqual(self.action(2, files="*.none\n`touch run`"), ["*.none", "`touch run`"])
        self.action(2, files="a/b c/*", options="--for=$(touch${IFS}run)")
        self.action(2, files="")
        self.assertFalse((self.tmp / "run").exists())

    def test_pre_commit(self):
        pre_commit, hooks, user = cli.tool("pre-commit"), self.tmp / "hooks", self.tmp / "user"
        environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
        environment.update(PATH=f"{SPROF42.parent}:{os.environ['PATH']}", PRE_COMMIT_HOME=str(self.tmp / "cache"))
        for folder, files in ((hooks, [ROOT / ".pre-commit-hooks.yaml"]),
                              (user, [CLEAN, CASES / "text/tabs.prof", CASES / "lookalike/gzip"])):
            folder.mkdir()
            for path in files:
                shutil.copy(path, folder)
            if folder == hooks:
                shutil.copytree(SHARE, hooks / "share")
            else:
                self.ok(sys.executable, "-m", "cProfile", "-o", user / "python.prof", "-m", "this")
            subprocess.run("git init -q && git add . && git -c user.name=t -c user.email=t commit -qm files",
                           shell=True, cwd=folder, env=environment, check=True)
        for status, words in ((0, ["--files", "clean.prof", "gzip"]), (1, ["--all-files"])):
            done = subprocess.run([pre_commit, "try-repo", hooks, "-v", *words], cwd=user, env=environment,
                                  capture_output=True, text=True)
            self.assertEqual((done.returncode, "TEXT-TAB" in done.stdout), (status, bool(status)), done)
            self.assertIn("clean.prof: conforms", done.stdout)
        self.assertIn("skipped python.prof", done.stdout)

    def test_the_hook_skips_only_the_files_of_cprofile(self):
        python = self.tmp / "python.prof"
        self.ok(sys.executable, "-m", "cProfile", "-o", python, "-m", "this")
        hook = ("env", f"PATH={SPROF42.parent}:{os.environ['PATH']}", SHARE / "pre-commit-hook")
        for status, *words in ((0, python), (0, "--for", "llvm-22", "--", python, python),
                               (0, "--symbols", self.file("symbols", "main"), python), (0, "--", CLEAN, python),
                               (1, "--", self.file("braces.prof", "{(junk"), python),
                               (1, "--", python, self.file("empty.prof", "")), (2, "--nonsense", python, CLEAN)):
            self.assertEqual(support.run(*hook, *words).returncode, status, words)


if __name__ == "__main__":
    support.main()
