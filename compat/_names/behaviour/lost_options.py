"""Options that `jax.config` has lost."""

from .kinds import Option

OPTIONS = [
    # They chose between two ways to the same results, or turned a check on.
    Option(
        """
            jax_array jax_coordination_service jax_eager_pmap jax_enable_empty_arrays
            jax_enable_memories jax_jit_pjit_api_merge jax_pmap_shmap_merge jax_remat_opt_barrier
            jax_require_devices_during_lowering jax_sharding_in_types jax_varying_axes_in_types
            jax_collectives_common_channel_id jax_cpu_enable_gloo_collectives jax_vjp3 check_rep
            jax_accurate_default_erfc jax_use_simplified_jaxpr_constants
        """,
        now=True,
    ),
    Option(
        """
            allow_ragged_dot_tpu_explicit_transpose jax_custom_vjp_disable_shape_check
            jax_data_dependent_tracing_fallback jax_enable_custom_vjp_by_custom_transpose
            jax_enable_key_reuse_checks jax_force_tuple_args jax_host_callback_inline
            jax_host_callback_outfeed jax_pallas_use_mosaic_gpu jax_parallel_functions_output_gda
            jax_ragged_dot_use_gpu_pallas_triton_lowering jax_refs_to_pins jax_vmap_primitive
            jax_share_autotune_config_between_hosts
            jax_use_original_compilation_cache_key_generation
        """,
        now=False,
    ),
    Option("jax_spmd_mode", now="allow_all"),
    Option("jax_exec_time_optimization_effort jax_memory_fitting_effort", now=0.0),
    Option("jax_host_callback_max_queue_byte_size", now=256_000_000),
    Option("jax_default_dtype_bits", now="64", otherwise="With x64 on, defaults have 64 bits."),
    Option("jax_dynamic_shapes", now=False, otherwise="Shapes are static."),
    Option(
        "jax_host_callback_ad_transforms",
        now=False,
        otherwise="A tap sees primal values alone.",
    ),
    Option(
        "jax_pmap_no_rank_reduction",
        now=True,
        otherwise="Each shard of pmap's result keeps its leading axis.",
    ),
    Option(
        "jax_safer_randint",
        now=True,
        otherwise="randint of 8 or 16 bits draws as the wanted release did by default.",
    ),
    Option(
        "mock_num_gpus mock_num_processes use_mock_gpu_client",
        now=0,
        otherwise="Set jax_mock_gpu_topology.",
    ),
]
