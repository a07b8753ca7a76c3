from .front.cli import main

raise SystemExit(main())
