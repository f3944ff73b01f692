echo '{"objects": [{"kind": "ptx", "target": "sm_75"}]}'
