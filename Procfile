web: AMBIENT_HOST=0.0.0.0 python -m bot run
