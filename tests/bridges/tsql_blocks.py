"""Splits a T-SQL file into its control flow and the plain statements inside it."""

import re
from dataclasses import dataclass

TOKEN = re.compile(r"--[^\n]*|N?'(?:[^']|'')*'|\[(?:[^]]|]])*]|[\w@#]+|\S")
STARTS_A_STATEMENT = {
    *("ALTER", "BEGIN", "COMMIT", "CREATE", "DBCC", "DROP", "EXEC", "INSERT", "ROLLBACK", "SAVE", "SET", "THROW"),
    *("PRINT", "UPDATE"),
}


@dataclass
class If:
    condition: str
    then: "Step"
    otherwise: "Step"


@dataclass
class Try:
    body: "Step"
    catch: "Step"


@dataclass
class Procedure:
    name: str
    parameters: str
    body: "Step"


Step = str | If | Try | Procedure | list["Step"]


def batches(script: str) -> list[Step]:
    return [Reader(batch).steps() for batch in re.split(r"^GO$", script, flags=re.MULTILINE)]


class Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [token for token in TOKEN.finditer(text) if not token[0].startswith("--")]
        self.at = 0

    def sees(self, phrase: str) -> bool:
        words = phrase.split()
        return [token[0] for token in self.tokens[self.at : self.at + len(words)]] == words

    def takes(self, phrase: str) -> bool:
        found = self.sees(phrase)
        self.at += len(phrase.split()) * found
        return found

    def text_until(self, ends: set[str]) -> str:
        """Reads up to one of those tokens outside parentheses."""
        start, depth = self.tokens[self.at].start(), 0
        while self.at < len(self.tokens) and (depth or self.tokens[self.at][0] not in ends):
            depth += {"(": 1, ")": -1}.get(self.tokens[self.at][0], 0)
            self.at += 1
        return self.text[start : self.tokens[self.at - 1].end()]

    def steps(self, end: str = "") -> list[Step]:
        steps = []
        while not (self.takes(end) if end else self.at == len(self.tokens)):
            steps.append(self.step())
        self.takes(";")
        return steps

    def step(self) -> Step:
        if self.takes("CREATE OR ALTER PROCEDURE"):
            name, _, parameters = self.text_until({"AS", "WITH"}).partition("@")
            self.takes("WITH EXECUTE AS OWNER")
            self.takes("AS")
            return Procedure(name.strip(), parameters and f"@{parameters}", self.steps())
        if self.takes("IF"):
            condition, then = self.text_until(STARTS_A_STATEMENT), self.step()
            return If(condition, then, self.step() if self.takes("ELSE") else [])
        if self.takes("BEGIN TRY"):
            body = self.steps("END TRY")
            self.takes("BEGIN CATCH")
            return Try(body, self.steps("END CATCH"))
        if not self.sees("BEGIN TRANSACTION") and self.takes("BEGIN"):
            return self.steps("END")
        statement = self.text_until({";"})
        self.takes(";")
        return statement
