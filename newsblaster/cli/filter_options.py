"""The options that narrow a search or an export."""

from typing import Annotated

import typer

LabelFilter = Annotated[
    list[str] | None,
    typer.Option("--label", metavar="TASK=LABEL", help="Such as event=disaster; repeat it for more."),
]
OutletFilter = Annotated[str, typer.Option(metavar="NAME", help="Only what this outlet ran.")]
SectionFilter = Annotated[str, typer.Option(metavar="S", help="Only what is in this section.")]
LanguageFilter = Annotated[str, typer.Option(metavar="CODE", help="Only this language, such as de.")]
FirstDay = Annotated[str, typer.Option("--from", metavar="DAY", help="Published on this day or later.")]
LastDay = Annotated[str, typer.Option("--to", metavar="DAY", help="Published on this day or earlier.")]
