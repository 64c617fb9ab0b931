"""One short public function per job."""
