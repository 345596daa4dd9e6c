# Stores what this checkout gives, at the commit of a release. PROJECT names a folder to use in place
# of the last set's project, so that the new set can cover what the release adds.
.PHONY: release-set
release-set: all
	cd tests && $(PYTHON) -m support.releases '$(CURDIR)' '$(abspath $(BUILD))/matgen' $(if $(PROJECT),'$(abspath $(PROJECT))')

# The stored files stay as they were made.
tidy/tests/releases/sets/%: ;
