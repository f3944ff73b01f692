echo "cannot read it" >&2; exit 2
