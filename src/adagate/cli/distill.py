"""Teach a fast model from any other model."""

from argparse import ArgumentParser, Namespace

from adagate.cli import options
from adagate.cli.console import held_out_table, show
from adagate.files import check_output


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="TEACHER", help="a model file, usually of the preset `accurate`")
    options.add_labelled_data(parser)
    parser.add_argument("-o", "--output", required=True, metavar="STUDENT", help="the model file to write")
    parser.add_argument("--unlabelled", metavar="FILE", help="more texts of the same kind, without labels")
    parser.add_argument("--dev", metavar="FILE", help="rows to validate on (default: held out of DATA)")
    options.add_input_columns(parser, labels=True)
    options.add_settings(parser)


def run(args: Namespace) -> None:
    settings = options.settings_from(args)
    check_output(args.output, [args.model, args.data, args.dev, args.unlabelled, args.vectors])

    import adagate
    from adagate.cli.data import whole_rows
    from adagate.cli.progress import terminal_progress
    from adagate.training.distill import distill

    teacher = adagate.load(args.model, threads=args.threads)
    rows, columns = whole_rows(teacher, args, args.data, labels=True)
    dev = whole_rows(teacher, args, args.dev, labels=True)[0] if args.dev else None
    unlabelled = whole_rows(teacher, args, args.unlabelled, labels=False)[0] if args.unlabelled else None
    with terminal_progress() as progress:
        student = distill(
            teacher,
            rows,
            args.preset,
            settings,
            columns=columns,
            dev=dev,
            unlabelled=unlabelled,
            progress=progress,
        )
    student.save(args.output)
    if held_out := student.manifest.training["held_out"]:
        show(held_out_table(held_out))
        show(f"The student agrees with its teacher on {held_out['agreement']:.1%} of the held-out rows.")
    show(f"Saved {args.output}: {args.preset}, {len(student.labels):,} labels.")
