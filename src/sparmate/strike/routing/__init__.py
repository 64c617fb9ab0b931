"""Routes between points: the voxel grid, the router, the cache of legs, and the gaps between threats."""
