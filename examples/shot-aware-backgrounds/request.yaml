requested_scope: shot_aware_bg_e2e
approve_image_generation: true
image_call_cap: 12
