// Depth alone. The surface function runs for the pixels that it discards.

void mg_fragment() { mg_evaluate_surface(); }
