# `make lint-js` checks the pages' scripts. ESLint comes from npm, and stays in the build folder.
ESLINT := $(BUILD)/eslint/node_modules/.bin/eslint

.PHONY: lint-js

$(ESLINT):
	@command -v npm >/dev/null || sh tools/install-packages.sh tools/packages/npm.txt
	npm install --silent --ignore-scripts --prefix $(BUILD)/eslint eslint@9.39.1 globals@16.5.0

lint-js: $(ESLINT)
	NODE_PATH=$(BUILD)/eslint/node_modules $(ESLINT) -c tools/eslint.config.js $(shell git ls-files '*.js')
