"""JAX's own primitives. What their parameters are is up to each release."""

from ..entries import Gone, Moved, Revived, Supplied

_NO_SUCH_EQUATION = (
    "No jaxpr of this release holds that primitive, so a rule for it is not needed here. Guard "
    "the import with try and except ImportError."
)
_FEEDS = "Infeed and outfeed are gone. Use jax.experimental.io_callback."
_MANUAL = "Call jax.shard_map, and jax.lax.psum within it, in place of binding this primitive."
_VJP = (
    "Custom VJPs appear in jaxprs as jax.extend.core.primitives.custom_vjp_call_p, whose body is "
    "its call_jaxpr parameter."
)
_GAMMA = "It is now a composition of other primitives. Call jax.lax.random_gamma_grad."

ENTRIES = [
    Moved(
        "jax.extend.core.primitives.jit_p",
        "jax.extend.core.primitives.pjit_p",
        "jax.experimental.pjit.pjit_p",
    ),
    Supplied(
        "jax.extend.core.primitives.xla_pmap_p",
        "jax.interpreters.pxla.xla_pmap_p",
        by="core.call_primitives",
    ),
    Gone("jax.extend.core.primitives.psum_invariant_p", advice=_MANUAL),
    Moved("jax.extend.core.primitives", "jax._src.ad_checkpoint", names="name_p remat_p"),
    Moved(
        "jax.extend.core.primitives",
        "jax._src.custom_derivatives",
        names="custom_jvp_call_jaxpr_p custom_jvp_call_p custom_vjp_call_p",
    ),
    Moved(
        "jax.extend.core.primitives.custom_vjp_call_jaxpr_p",
        "jax._src.custom_derivatives.custom_vjp_call_jaxpr_p",
        advice=_VJP,
    ),
    Revived(
        "jax.custom_derivatives",
        names="custom_jvp_call_jaxpr_p custom_vjp_call_jaxpr_p",
        revived_by="small_names",
        advice=_VJP,
    ),
    Moved(
        "jax.extend.core.primitives.empty2_p", "jax._src.lax.lax.empty2_p", advice=_NO_SUCH_EQUATION
    ),
    Moved(
        "jax.extend.core.primitives",
        "jax._src.prng",
        names="random_bits_p random_fold_in_p random_seed_p random_split_p",
    ),
    Moved("jax.extend.core.primitives", "jax._src.state.primitives", names="get_p swap_p"),
    Moved("jax.extend.core.primitives", "jax.core", names="call_p closed_call_p"),
    Moved("jax.extend.core.primitives", "jax.interpreters.ad", names="add_jaxvals_p custom_lin_p"),
    Moved(
        "jax.extend.core.primitives",
        "jax.lax",
        names="""
            abs_p acos_p acosh_p add_p after_all_p all_gather_p all_to_all_p and_p approx_top_k_p
            argmax_p argmin_p asin_p asinh_p atan2_p atan_p atanh_p axis_index_p bessel_i0e_p
            bessel_i1e_p bitcast_convert_type_p broadcast_in_dim_p cbrt_p ceil_p clamp_p clz_p
            complex_p concatenate_p cond_p conj_p conv_general_dilated_p convert_element_type_p
            copy_p cos_p cosh_p create_token_p cumlogsumexp_p cummax_p cummin_p cumprod_p cumsum_p
            device_put_p digamma_p div_p dot_general_p dynamic_slice_p dynamic_update_slice_p eq_p
            erf_inv_p erf_p erfc_p exp_p expm1_p fft_p floor_p gather_p ge_p gt_p igamma_grad_a_p
            igamma_p igammac_p imag_p integer_pow_p iota_p is_finite_p le_p lgamma_p linear_solve_p
            log1p_p log_p logistic_p lt_p max_p min_p mul_p ne_p neg_p nextafter_p not_p or_p pad_p
            pmax_p pmin_p population_count_p pow_p ppermute_p psum_p real_p reduce_and_p
            reduce_max_p reduce_min_p reduce_or_p reduce_p reduce_precision_p reduce_prod_p
            reduce_sum_p reduce_window_max_p reduce_window_min_p reduce_window_p reduce_window_sum_p
            reduce_xor_p regularized_incomplete_beta_p rem_p reshape_p rev_p rng_bit_generator_p
            rng_uniform_p round_p rsqrt_p scan_p scatter_add_p scatter_max_p scatter_min_p
            scatter_mul_p scatter_p select_and_gather_add_p select_and_scatter_add_p
            select_and_scatter_p select_n_p sharding_constraint_p shift_left_p
            shift_right_arithmetic_p shift_right_logical_p sign_p sin_p sinh_p slice_p sort_p sqrt_p
            squeeze_p stop_gradient_p sub_p tan_p tanh_p top_k_p transpose_p while_p xor_p
        """,
    ),
    Moved("jax.extend.core.primitives", "jax.lax", names="infeed_p outfeed_p", advice=_FEEDS),
    Moved(
        "jax.extend.core.primitives.random_gamma_grad_p",
        "jax.lax.random_gamma_grad_p",
        advice=_GAMMA,
    ),
    Moved(
        "jax.extend.core.primitives",
        "jax.lax",
        names="""
            acospi_p asinpi_p atan2pi_p atanpi_p cospi_p eq_to_p exp2_p exp2m1_p fma_p fmuladd_p
            le_to_p log2_p log2p1_p lt_to_p one_minus_square_p polygamma_p polynomial_p
            ragged_all_to_all_p sinpi_p square_p tanpi_p zeta_p
        """,
        advice=_NO_SUCH_EQUATION,
    ),
    Moved(
        "jax.extend.core.primitives",
        "jax.lax.linalg",
        names="""
            cholesky_p eig_p eigh_p hessenberg_p householder_product_p lu_p qr_p schur_p svd_p
            triangular_solve_p tridiagonal_p tridiagonal_solve_p
        """,
    ),
    Moved("jax.extend.core.primitives.random_gamma_p", "jax.random.random_gamma_p"),
    Moved(
        "jax.extend.random.threefry2x32_p",
        "jax.extend.core.primitives.threefry2x32_p",
        "jax.prng.threefry2x32_p",
        "jax.random.threefry2x32_p",
    ),
    Moved(
        "jax.interpreters.ad.zeros_like_p",
        "jax.extend.core.primitives.zeros_like_p",
        "jax.interpreters.batching.zeros_like_p",
        "jax._src.ad_util.zeros_like_p",
    ),
    Moved(
        "jax.interpreters.pxla",
        "jax._src.interpreters.pxla",
        names="full_to_shard_p shard_to_full_p",
        advice=_MANUAL,
    ),
    Moved("jax.lax.optimization_barrier_p", "jax._src.lax.control_flow.optimization_barrier_p"),
    Moved("jax.lax.dce_sink_p", "jax._src.lax.lax.dce_sink_p", advice=_NO_SUCH_EQUATION),
    Moved(
        "jax.lax.linalg.lu_pivots_to_permutation_p",
        "jax._src.lax.linalg.lu_pivots_to_permutation_p",
    ),
    Moved(
        "jax.lax.linalg",
        "jax._src.lax.linalg",
        names="cholesky_update_p symmetric_product_p",
        advice=_NO_SUCH_EQUATION,
    ),
    Gone("jax.experimental.shard_map", names="pbroadcast_p psum2_p", advice=_MANUAL),
    Gone(
        "jax.lax",
        names="mulhi_p scatter_sub_p split_p stack_p stage_p tile_p unstack_p",
        advice=_NO_SUCH_EQUATION,
    ),
    Gone("jax.lax.linalg.ormqr_p", advice=_NO_SUCH_EQUATION),
]
