# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from . import fft as fft
from . import linalg as linalg
from jax.numpy import ndarray as _DeviceArray
DeviceArray = _DeviceArray
from ..._mirror.adapters.numpy.functions import NINF as NINF
from ..._mirror.adapters.numpy.functions import NZERO as NZERO
from ..._mirror.adapters.numpy.functions import PZERO as PZERO
from jax.numpy import acos as acos
from jax.numpy import acosh as acosh
from ..._mirror.adapters.ancient import alen as alen
from jax.numpy import all as all
from jax.numpy import all as _alltrue
alltrue = _alltrue
from jax.numpy import any as any
from jax.numpy import arange as arange
from jax.numpy import arccos as arccos
from jax.numpy import arccosh as arccosh
from jax.numpy import arcsin as arcsin
from jax.numpy import arcsinh as arcsinh
from jax.numpy import arctan as arctan
from jax.numpy import arctan2 as arctan2
from jax.numpy import arctanh as arctanh
from jax.numpy import argsort as argsort
from jax.numpy import array as array
from jax.numpy import asarray as asarray
from jax.numpy import asin as asin
from jax.numpy import asinh as asinh
from jax.numpy import astype as astype
from jax.numpy import atan as atan
from jax.numpy import atan2 as atan2
from jax.numpy import atanh as atanh
from jax.numpy import bincount as bincount
from jax.numpy import bitwise_count as bitwise_count
from jax.numpy import bitwise_invert as bitwise_invert
from jax.numpy import bitwise_left_shift as bitwise_left_shift
from jax.numpy import bitwise_right_shift as bitwise_right_shift
from jax.numpy import bool_ as _bool
bool = _bool
from jax.numpy import bool_ as bool_
from jax.numpy import broadcast_to as broadcast_to
from jax.numpy import clip as clip
from jax.numpy import concat as concat
from jax.numpy import concatenate as concatenate
from jax.numpy import cumprod as cumprod
from jax.numpy import cumprod as _cumproduct
cumproduct = _cumproduct
from jax.numpy import cumulative_prod as cumulative_prod
from jax.numpy import cumulative_sum as cumulative_sum
from jax.numpy import dot as dot
from jax.numpy import einsum as einsum
from jax.numpy import empty as empty
from jax.numpy import empty_like as empty_like
from jax.numpy import eye as eye
from jax.numpy import fill_diagonal as fill_diagonal
from jax.numpy import trunc as _fix
fix = _fix
from jax.numpy import full as full
from jax.numpy import full_like as full_like
from ..._mirror.adapters.numpy.functions import in1d as in1d
from jax.numpy import invert as invert
from jax.numpy import isdtype as isdtype
from jax.numpy import issubdtype as issubdtype
from ..._mirror.adapters.numpy.functions import issubsctype as issubsctype
from jax.numpy import left_shift as left_shift
from jax.numpy import linspace as linspace
from jax.numpy import matmul as matmul
from jax.numpy import matrix_transpose as matrix_transpose
from jax.numpy import matvec as matvec
from jax.numpy import max as max
from jax.numpy import minmax as minmax
from ..._mirror.adapters.ancient import msort as msort
from jax.numpy import nanpercentile as nanpercentile
from jax.numpy import nanquantile as nanquantile
from jax.numpy import nanstd as nanstd
from jax.numpy import nanvar as nanvar
from jax.numpy import ndarray as ndarray
from jax.numpy import ones as ones
from jax.numpy import ones_like as ones_like
from jax.numpy import packbits as packbits
from jax.numpy import percentile as percentile
from jax.numpy import permute_dims as permute_dims
from jax.numpy import pow as pow
from jax.numpy import power as power
from jax.numpy import prod as prod
from jax.numpy import prod as _product
product = _product
from jax.numpy import put_along_axis as put_along_axis
from jax.numpy import quantile as quantile
from jax.numpy import ravel as ravel
from jax.numpy import repeat as repeat
from jax.numpy import reshape as reshape
from jax.numpy import right_shift as right_shift
from jax.numpy import round as round
from jax.numpy import round as _round_
round_ = _round_
from jax.numpy import vstack as _row_stack
row_stack = _row_stack
from jax.numpy import any as _sometrue
sometrue = _sometrue
from jax.numpy import sort as sort
from jax.numpy import sort_complex as sort_complex
from jax.numpy import spacing as spacing
from jax.numpy import std as std
from jax.numpy import sum as sum
from jax.numpy import take as take
from jax.numpy import take_along_axis as take_along_axis
from jax.numpy import tensordot as tensordot
from jax.numpy import top_k as top_k
from jax.numpy import transpose as transpose
from jax.numpy import trapezoid as trapezoid
from jax.numpy import trapezoid as _trapz
trapz = _trapz
from jax.numpy import trunc as trunc
from jax.numpy import unique_all as unique_all
from jax.numpy import unique_counts as unique_counts
from jax.numpy import unique_inverse as unique_inverse
from jax.numpy import unique_values as unique_values
from jax.numpy import unstack as unstack
from jax.numpy import var as var
from jax.numpy import vecdot as vecdot
from jax.numpy import vecmat as vecmat
from jax.numpy import vstack as vstack
from jax.numpy import where as where
from jax.numpy import zeros as zeros
from jax.numpy import zeros_like as zeros_like
from jax.numpy import *
# Again, since mypy keeps a name's first import and pyright its last.
from . import fft as fft
from . import linalg as linalg
