"""Microsoft's binder, which resolves the names in T-SQL against the objects that the same script creates.

Arguments: the socket, the folder of the .NET runtime, and the path of Microsoft.SqlServer.SqlParser.dll.
"""

import os
import sys
import threading

import pythonnet
from binder_text import bindable
from bridge import Table, serve, table

# With diagnostics the runtime would listen on a socket of its own.
os.environ.update(DOTNET_ROOT=sys.argv[2], DOTNET_EnableDiagnostics="0", DOTNET_SYSTEM_GLOBALIZATION_INVARIANT="1")
pythonnet.load("coreclr")
__import__("clr").AddReference(sys.argv[3])

from Microsoft.SqlServer.Management.SqlParser import Binder, Metadata, MetadataProvider, Parser  # noqa: E402
from System import Array  # noqa: E402

MADE_TWICE = ("There is already an object named", "The index or statistics with name")
ONE_AT_A_TIME = threading.Lock()


class EmptyServer(MetadataProvider.MetadataProviderBase):
    """Has the databases `db` and `other`, each with the same empty schemas."""

    __namespace__ = "Dimgen"

    def __init__(self) -> None:
        super().__init__()
        factory, collation = MetadataProvider.MetadataFactory(), Metadata.CollationInfo.Default
        self.server = factory.Server.Create("server", collation)
        for name in ("master", "tempdb", "db", "other"):
            database = factory.Database.Create(self.server, name, collation)
            database.DefaultSchemaName = "dbo"
            for schema in ("sys", "INFORMATION_SCHEMA", "dbo", "dw", "stg"):
                database.Schemas.Add(factory.Schema.Create(database, schema))
            self.server.Databases.Add(database)

    def get_Server(self) -> object:
        return self.server

    def get_BeforeBindHandler(self) -> None:
        return None

    def get_AfterBindHandler(self) -> None:
        return None


class Session:
    def bind(self, files: list[tuple[str, str]]) -> Table:
        """Takes each file's name and text, in the order in which they would run. Gives a row for each error."""
        # The binder forgets one script's objects before the next, so the files become one.
        texts = [(name, f"{bindable(text)}\nGO") for name, text in files]
        lines = [
            (f"{name}:{number}", line.strip())
            for name, text in texts
            for number, line in enumerate(text.split("\n"), 1)
        ]
        with ONE_AT_A_TIME:
            parsed = Parser.Parser.Parse("\n".join(text for _, text in texts), Parser.ParseOptions("GO", True))
            binder = Binder.BinderProvider.CreateBinder(EmptyServer())
            binder.Bind(Array[Parser.ParseResult]([parsed]), "db", Binder.BindMode.Batch)
            errors = [(error.Message, *lines[error.Start.LineNumber - 1]) for error in parsed.Errors]
        # It does not follow IF, and so sees tables and indexes made twice.
        errors = [error for error in errors if not error[0].startswith(MADE_TWICE)]
        return table([("message", "text"), ("place", "text"), ("line", "text")], errors)


if __name__ == "__main__":
    serve(Session)
