# `make gallery` renews the picture of the examples.

.PHONY: gallery
gallery: all
	@mkdir -p docs/images
	$(BUILD)/matgen preview examples --scene examples/gallery.yaml -o docs/images/gallery.png
