---
virtualenv_python: /usr/bin/python3
