"""What lies on the ground in every style: rivers, roads and settlements."""
